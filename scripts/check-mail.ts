// Reads every mail in a folder and compares it with the expectations kept beside it. See docs/reference/running.md.
import { globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { defaultSettings } from "#core/mailboxes/defaults.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { messageOf } from "#platform/base/errors.ts";
import { oneLine } from "#platform/base/text.ts";
import { readFlowFile } from "#server/cli/flow-file.ts";
import { readMailFiles } from "#server/cli/mail-files.ts";

interface Expectation {
  subject?: string;
  textIncludes?: string[];
  textExcludes?: string[];
  newIncludes?: string[];
  newExcludes?: string[];
  /** Checked when a flow is given. */
  notCategory?: string;
  automated?: boolean;
  replyTo?: string;
  attachments?: string[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    address: { type: "string", default: "support@example.com" },
    flow: { type: "string" },
    list: { type: "boolean" },
  },
});
const [folder] = positionals;
if (!folder) {
  console.error("Usage: node scripts/check-mail.ts FOLDER [--address OURS] [--flow FILE] [--list]");
  process.exit(2);
}

const flow = values.flow && compileFlow(await readFlowFile(values.flow));
const expectations = expectationsIn(folder);
const expected = expectations.size;
const kinds: Record<string, number> = {};
const faults: string[] = [];
for await (const file of readMailFiles([folder])) {
  const path = resolve(file.source.replace(/#1$/, ""));
  try {
    if ("error" in file) throw file.error;
    const mail = await parseMail(file.bytes, { ours: [values.address], receivedAt: Date.now() });
    const kind = mail.automated ?? "personal";
    kinds[kind] = (kinds[kind] ?? 0) + 1;
    if (values.list) console.log([kind, file.source, mail.replyTo?.address ?? "-", mail.subject].join("\t"));
    const expectation = expectations.get(path) ?? {};
    const found = [...differences(mail, expectation), ...(await wrongCategory(mail, expectation))];
    faults.push(...found.map((fault) => `${file.source}: ${fault}`));
  } catch (error) {
    faults.push(`${file.source}: ${messageOf(error)}`);
  }
  expectations.delete(path);
}
for (const path of expectations.keys()) faults.push(`${path}: expected, but not found`);

for (const fault of faults) console.error(fault);
console.log(`Read ${JSON.stringify(kinds)}; ${expected} with expectations; ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;

function expectationsIn(root: string): Map<string, Expectation> {
  const found = new Map<string, Expectation>();
  for (const name of globSync("**/{expected.json,labels.jsonl}", { cwd: root })) {
    const path = join(root, name);
    const text = readFileSync(path, "utf8");
    const entries: [string, Expectation][] = name.endsWith(".json")
      ? Object.entries(JSON.parse(text))
      : text.trim().split("\n").map(labelled);
    for (const [file, expectation] of entries) found.set(resolve(dirname(path), file), expectation);
  }
  return found;
}

function labelled(line: string): [string, Expectation] {
  const { file, label }: { file: string; label: string } = JSON.parse(line);
  return [file, { automated: label !== "not_bounce" }];
}

function differences(mail: Mail, expectation: Expectation): string[] {
  const actual = {
    subject: mail.subject,
    automated: mail.automated !== null,
    replyTo: mail.replyTo?.address ?? null,
    attachments: mail.attachments.map(({ name }) => name),
  };
  return [
    ...(["subject", "automated", "replyTo", "attachments"] as const)
      .filter((key) => key in expectation && !isDeepStrictEqual(actual[key], expectation[key]))
      .map((key) => `${key} is ${JSON.stringify(actual[key])}, not ${JSON.stringify(expectation[key])}`),
    ...wrongWords("the text", mail.text, expectation.textIncludes, expectation.textExcludes),
    ...wrongWords("the new text", mail.newText, expectation.newIncludes, expectation.newExcludes),
  ];
}

function wrongWords(name: string, text: string, wanted: string[] = [], unwanted: string[] = []): string[] {
  const holds = (words: string) => oneLine(text).includes(oneLine(words));
  return [
    ...wanted.filter((words) => !holds(words)).map((words) => `${name} lacks "${words}"`),
    ...unwanted.filter(holds).map((words) => `${name} holds "${words}"`),
  ];
}

async function wrongCategory(mail: Mail, { notCategory }: Expectation): Promise<string[]> {
  if (!flow || !notCategory) return [];
  const mailbox = { ...defaultSettings(), address: values.address };
  const { category } = await dryRun(flow, { mail, unanswered: [mail], mailbox, now: mail.date, ports: {} });
  return category === notCategory ? [`the category is "${category}"`] : [];
}
