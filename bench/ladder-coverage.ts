// Whether the rungs below the model answer half a mail, and what that care costs, through `sortroom triage`.
// node bench/ladder-coverage.ts FOLDER [--seeds 5] [--first-seed 1] [--only REGEX]. FOLDER is as for bench/ladder.ts.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Bearing, KEYWORDS, keywordStream } from "./ladder/keyword-stream.ts";
import { mixedStream, type Style } from "./ladder/mixed-stream.ts";
import { categoriesOf, rowsIn } from "./ladder/streams.ts";
import { triage } from "./ladder/triage.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "5" },
    "first-seed": { type: "string", default: "1" },
    only: { type: "string", default: "" },
  },
});
const [folder = ""] = positionals;
if (!folder) throw new Error("Name the folder of data sets: node bench/ladder-coverage.ts FOLDER [--seeds 5]");
const only = new RegExp(values.only);
const seeds = Array.from({ length: Number(values.seeds) }, (_, at) => Number(values["first-seed"]) + at);

const STREAMS: [name: string, set: string, style: Style][] = [
  ["Sentences, tuning half", "banking77", { half: "tuning", joined: "sentences" }],
  ["Sentences", "banking77", { half: "held-out", joined: "sentences" }],
  ["Sentences, the model quotes", "banking77", { half: "held-out", joined: "sentences", quotes: true }],
  ["Sentences, the model errs on 5%", "banking77", { half: "held-out", joined: "sentences", wrong: 0.05 }],
  ["One sentence", "banking77", { half: "held-out", joined: "one sentence" }],
  ["No punctuation, no capitals", "banking77", { half: "held-out", joined: "unpunctuated" }],
  ["minds14-multi, 10 categories", "minds14-multi", { half: "all", joined: "sentences", mails: 1000 }],
];

const percent = (flags: boolean[]) => (100 * flags.filter(Boolean).length) / flags.length;
const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

function meanAndWorst(figures: number[], worst: (...figures: number[]) => number): string {
  const mean = figures.reduce((sum, figure) => sum + figure) / figures.length;
  return `${mean.toFixed(1)}% (${worst(...figures).toFixed(1)})`;
}

row("Stream", "Two requests, half answered", "Others, right with no call", "Others, wrong with no call");
row("---", "---", "---", "---");
for (const [name, set, style] of STREAMS.filter(([name]) => only.test(name))) {
  const [halved, right, wrong]: [number[], number[], number[]] = [[], [], []];
  for (const seed of seeds) {
    const { labels, mails } = mixedStream(rowsIn(join(folder, set)), style, seed);
    const sorted = await triage(mails, categoriesOf(labels));
    const late = mails.map(({ truth }, at) => ({ ...truth, ...sorted[at] })).slice(Math.floor((2 * mails.length) / 3));
    const [two, others] = [late.filter(({ requests }) => requests[1]), late.filter(({ requests }) => !requests[1])];
    halved.push(percent(two.map(({ asked }) => !asked)));
    right.push(percent(others.map(({ asked, draft, requests }) => !asked && draft === requests[0].category)));
    wrong.push(percent(others.map(({ asked, draft, requests }) => !asked && draft !== requests[0].category)));
  }
  row(name, meanAndWorst(halved, Math.max), meanAndWorst(right, Math.min), meanAndWorst(wrong, Math.max));
}

console.log();
row("Keyword", "Plain mail, no call", "Another sense, passed up", "A neighbouring topic, passed up");
row("---", "---", "---", "---");
for (const keyword of Object.keys(KEYWORDS).filter((keyword) => only.test(`keyword ${keyword}`))) {
  const [banking, office] = [rowsIn(join(folder, "banking77")), rowsIn(join(folder, "enron-intent"))];
  const runs: { bearing: Bearing; asked: boolean }[][] = [];
  for (const seed of seeds) {
    const { categories, mails, from } = keywordStream(banking, office, keyword, seed);
    const sorted = await triage(mails, categories);
    runs.push(mails.map(({ bearing }, at) => ({ bearing, asked: sorted[at]?.asked === true })).slice(from));
  }
  const share = (bearing: Bearing, asked: boolean) =>
    meanAndWorst(
      runs.map((run) => percent(run.filter((mail) => mail.bearing === bearing).map((mail) => mail.asked === asked))),
      Math.min,
    );
  row(`\`${keyword}\``, share("plain", false), share("other sense", true), share("next topic", true));
}
