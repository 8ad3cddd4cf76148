import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { type Reading, readingOf } from "#engine/decision/reading.ts";
import { packagePath } from "#platform/base/config.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { categoriesOf, labelsOf, type StreamMail } from "./streams.ts";

/** All but `mails` in percent. */
export interface Score {
  mails: number;
  settled: number;
  settledLate: number;
  modelError: number;
  totalError: number;
}

/** What became of a mail. Calls are counted at the server, so audits count whatever the command reports. */
export interface Sorted {
  asked: boolean;
  category: string | null;
  /** The text of its draft, where each category's template is its name. */
  draft: string | undefined;
}

export async function scoreStream(mails: StreamMail[]): Promise<Score> {
  const readings = mails.map((mail) => ({ ...mail, answer: readingOf(mail.answer) }));
  const sorted = await triage(readings, categoriesOf(labelsOf(mails)));
  const percent = (test: (mail: StreamMail, at: number) => boolean, from = 0) =>
    (100 * mails.filter((mail, at) => at >= from && test(mail, at)).length) / (mails.length - from);
  return {
    mails: mails.length,
    settled: percent((_, at) => !sorted[at]?.asked),
    settledLate: percent((_, at) => !sorted[at]?.asked, Math.floor(mails.length * 0.8)),
    modelError: percent(({ label, answer }) => answer !== label),
    totalError: percent(({ label }, at) => sorted[at]?.category !== label),
  };
}

type Written = { subject: string; text: string };

/** Runs `sortroom triage` from a cold start, against a model that gives each mail's `answer`. */
export async function triage(
  mails: (Written & { answer: Reading })[],
  categories: Record<string, object>,
): Promise<Sorted[]> {
  const asked = new Set<number>();
  const model = await startModelServer(({ user, schema }) => {
    const at = Number(/sender(\d+)@/.exec(user)?.[1]);
    const requests = mails[at]?.answer.requests ?? [];
    const none = schema?.properties?.category?.enum?.at(-1);
    const [category, ...also] = requests.map((one) =>
      one.category && one.category in categories ? one.category : none,
    );
    asked.add(at);
    model.requests.length = 0;
    return { json: { category, also, quotes: requests.flatMap(({ quote }) => quote || []) } };
  });
  const lines = await sortWithCommand(mails, categories, model.env).finally(model.stop);
  return lines.map(({ category, draft }, at) => ({ asked: asked.has(at), category, draft: draft?.text }));
}

function flowOf(categories: Record<string, object>) {
  const all = Object.entries(categories);
  const branches = Object.fromEntries(all.map(([name, category], at) => [name, { ...category, next: `reply-${at}` }]));
  const replies = Object.fromEntries(all.map(([name], at) => [`reply-${at}`, { kind: "reply", template: name }]));
  return {
    format: 1,
    name: "Bench",
    start: "sort",
    steps: { sort: { kind: "classify", categories: branches }, ...replies },
  };
}

async function sortWithCommand(mails: Written[], categories: Record<string, object>, env: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
  const [mbox, flow] = [join(folder, "mail.mbox"), join(folder, "flow.json")];
  writeFileSync(flow, JSON.stringify(flowOf(categories)));
  writeFileSync(mbox, mails.map(inMbox).join(""));
  const command = [packagePath("lib/server/cli/main.ts"), "triage", mbox, "--flow", flow, "--json"];
  const { stdout, stderr } = spawn(process.execPath, command, {
    env: { ...env, SORTROOM_ENCODER: process.env.SORTROOM_ENCODER },
  });
  const messages = text(stderr);
  const sorted: { category: string | null; draft: { text: string } | null }[] = [];
  for await (const line of createInterface(stdout)) sorted.push(JSON.parse(line));
  rmSync(folder, { recursive: true });
  if (sorted.length !== mails.length) throw new Error(`Only ${sorted.length} mails were sorted: ${await messages}`);
  return sorted;
}

function inMbox({ subject, text: body }: Written, at: number): string {
  return [
    `From sender${at}@example.com Mon Jan  5 09:00:00 2026`,
    `From: sender${at}@example.com`,
    "To: support@shop.example",
    `Subject: ${subject}`,
    "Date: Mon, 5 Jan 2026 09:00:00 +0000",
    `Message-ID: <${at}@example.com>`,
    "Content-Type: text/plain; charset=utf-8",
    "Content-Transfer-Encoding: base64",
    "",
    Buffer.from(body).toString("base64"),
    "\n",
  ].join("\n");
}
