import { join } from "node:path";
import { readingOf } from "#engine/decision/reading.ts";
import { Learner } from "#features/learning/learner.ts";
import { learnableText } from "#features/learning/reading.ts";
import { randomFrom, shuffled } from "../../test/ladder/shop-mail.ts";
import { labelsOf, rowsIn } from "./streams.ts";

const LONG_MAIL = 1500;
const LONG_MAILS = 2300;
const WARM_UP = 300;

/** The learner alone: taught Banking77's training part once, and asked about its test part. */
export function measureClassifier(folder: string, seeds: number): void {
  const [training = [], test = []] = ["train.jsonl", "test.jsonl"].map((file) =>
    rowsIn(join(folder, "banking77"), [file]),
  );
  const read = (newText: string) => learnableText([{ subject: "", newText }]);
  console.log(
    "\n| Seed | Accuracy | Learning, a mail | Prediction, 1,500 characters | Memory |\n|---|---|---|---|---|",
  );
  for (let seed = 1; seed <= seeds; seed++) {
    const random = randomFrom(seed);
    const learner = new Learner(labelsOf(training).map((name) => ({ name, description: "" })));
    const learning = cpuTimeOfEach(shuffled(training, random), ({ text, label }, at) =>
      learner.teach({ id: `${at}`, sender: `${at}`, text: read(text), reading: readingOf(label), teacher: "model" }),
    );
    const right = test.filter(({ text, label }) => learner.predict("", read(text)).category === label);
    const prose = shuffled(test, random)
      .map(({ text }) => text)
      .join(" ");
    const long = Array.from({ length: LONG_MAILS }, (_, at) => prose.slice(at * 50, at * 50 + LONG_MAIL));
    const predict = (text: string) => learner.predict("", read(text));
    // The compiler's threads would count towards the first ones.
    long.slice(0, WARM_UP).forEach(predict);
    const predicting = cpuTimeOfEach(long.slice(WARM_UP), predict);
    const accuracy = ((100 * right.length) / test.length).toFixed(2);
    console.log(`| ${seed} | ${accuracy}% | ${learning} | ${predicting} | ${Math.round(learner.bytes / 2 ** 20)} MB |`);
  }
}

function cpuTimeOfEach<Item>(items: Item[], work: (item: Item, at: number) => unknown): string {
  const before = process.cpuUsage();
  items.forEach(work);
  const { user, system } = process.cpuUsage(before);
  return `${((user + system) / 1000 / items.length).toFixed(2)} ms`;
}
