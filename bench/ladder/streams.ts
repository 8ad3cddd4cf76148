import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asWholeMail, pick, type Random, randomFrom, shuffled } from "../../test/ladder/shop-mail.ts";

/** A null label is mail that fits no category. `teacher` is a real model's recorded answer. */
export interface Row {
  text: string;
  label: string | null;
  teacher?: string;
}

export interface StreamMail extends Row {
  subject: string;
  /** What the scripted model says about it. */
  answer: string | null;
}

const WRONG_SHARE = 0.05;

export function rowsIn(folder: string, files = readdirSync(folder).filter((file) => file.endsWith(".jsonl"))): Row[] {
  return files
    .flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
}

export const labelsOf = (rows: Row[]) => [...new Set(rows.flatMap(({ label }) => label ?? []))].sort();

/** A category's description is its name. */
export const categoriesOf = (labels: string[]) =>
  Object.fromEntries(labels.map((label) => [label, { description: label.replaceAll("_", " ") }]));

/** Each set as it is, then with a model that is never wrong, then harder variants of banking10. */
export function streamsIn(folder: string): { name: string; draw(seed: number): StreamMail[] }[] {
  const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  const sets = new Map(names.sort().map((name) => [name, rowsIn(join(folder, name))]));
  const orders: [string, (random: Random) => Row[]][] = [];
  for (const [name, rows] of sets) orders.push([name, (random) => shuffled(rows, random)]);
  for (const [name, rows] of sets) {
    const known = rows.map((row) => ({ ...row, teacher: row.label ?? undefined }));
    orders.push([`${name}, model never wrong`, (random) => shuffled(known, random)]);
  }
  const [ten, all] = [sets.get("banking10"), sets.get("banking77")];
  if (ten && all) orders.push(...variantsOf(ten, all));
  return orders.map(([name, order]) => ({ name, draw: (seed) => answered(order, randomFrom(seed)) }));
}

function variantsOf(ten: Row[], all: Row[]): [string, (random: Random) => Row[]][] {
  const labels = labelsOf(ten);
  const outside = all.filter(({ label }) => !labels.includes(label ?? "")).map(({ text }) => ({ text, label: null }));
  const joining = (usual: Row[], newcomers: Row[], after: number, random: Random) => {
    const rows = shuffled(usual, random);
    return [...rows.slice(0, after), ...shuffled([...rows.slice(after), ...newcomers], random)];
  };
  return [
    [
      "banking10 as whole mails",
      (random) => shuffled(ten, random).map((row) => ({ ...row, ...asWholeMail(row.text, random) })),
    ],
    ["banking10 + 400 out of scope", (random) => joining(ten, shuffled(outside, random).slice(0, 400), 0, random)],
    [
      "banking10 + 300 out of scope, late",
      (random) => joining(ten, shuffled(outside, random).slice(0, 300), 1100, random),
    ],
    [
      "banking10, 3 topics late",
      (random) => {
        const late = shuffled(labels, random).slice(0, 3);
        const { early = [], new: newcomers = [] } = Object.groupBy(ten, ({ label }) =>
          late.includes(label ?? "") ? "new" : "early",
        );
        return joining(early, newcomers, 800, random);
      },
    ],
  ];
}

function answered(order: (random: Random) => Row[], random: Random): StreamMail[] {
  const rows = order(random);
  const labels = labelsOf(rows);
  const scripted = ({ label }: Row) =>
    random() < WRONG_SHARE
      ? pick(
          labels.filter((other) => other !== label),
          random,
        )
      : label;
  return rows.map((row) => ({ subject: "A question", ...row, answer: row.teacher ?? scripted(row) }));
}
