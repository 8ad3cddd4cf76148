// How much the learned rung settles, and at what error, through `sortroom triage` with default settings.
// node bench/ladder.ts FOLDER [--seeds 3] [--only REGEX]. FOLDER holds one folder of .jsonl files per data set.
import { parseArgs } from "node:util";
import { measureClassifier } from "./ladder/classifier.ts";
import { streamsIn } from "./ladder/streams.ts";
import { type Score, scoreStream } from "./ladder/triage.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seeds: { type: "string", default: "3" }, only: { type: "string", default: "" } },
});
const [folder] = positionals;
if (!folder) throw new Error("Name the folder of data sets: node bench/ladder.ts FOLDER [--seeds 3] [--only REGEX]");
const only = new RegExp(values.only);

console.log(
  "| Stream | Mails | No call, all | No call, last fifth | Model's error | Total error | Added, worst seed |",
);
console.log("|---|---|---|---|---|---|---|");
for (const { name, draw } of streamsIn(folder).filter(({ name }) => only.test(name))) {
  const scores: Score[] = [];
  for (let seed = 1; seed <= Number(values.seeds); seed++) scores.push(await scoreStream(draw(seed)));
  const all = (figure: keyof Score) => scores.map((score) => score[figure]);
  const mean = (figure: keyof Score) => `${(all(figure).reduce((sum, one) => sum + one) / scores.length).toFixed(1)}%`;
  const range = (figure: keyof Score) =>
    `${Math.min(...all(figure)).toFixed(1)}-${Math.max(...all(figure)).toFixed(1)}`;
  const added = Math.max(...scores.map(({ totalError, modelError }) => totalError - modelError));
  const cells = [
    name,
    scores[0]?.mails,
    mean("settled"),
    `${mean("settledLate")} (${range("settledLate")})`,
    mean("modelError"),
    mean("totalError"),
    `${added > 0 ? "+" : ""}${added.toFixed(1)}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
if (only.test("classifier")) measureClassifier(folder, Number(values.seeds));
