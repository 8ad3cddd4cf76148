import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { packagePath } from "#platform/base/config.ts";
import { sortingInto, startModelServer } from "../../test/support/model-server.ts";
import { labelsOf, type StreamMail } from "./streams.ts";

/** All but `mails` in percent. */
export interface Score {
  mails: number;
  settled: number;
  settledLate: number;
  modelError: number;
  totalError: number;
}

/** Calls are counted at the server, so audits count as calls whatever the command reports. */
export async function triageStream(mails: StreamMail[]): Promise<Score> {
  const labels = labelsOf(mails);
  const asked = new Set<number>();
  const model = await startModelServer(({ user, schema }) => {
    const at = Number(/sender(\d+)@/.exec(user)?.[1]);
    const answer = mails[at]?.answer ?? "";
    asked.add(at);
    model.requests.length = 0;
    return sortingInto(labels.includes(answer) ? answer : (schema?.properties?.category?.enum?.at(-1) ?? ""));
  });
  const categories = await sortWithCommand(mails, labels, model.env).finally(model.stop);

  const percent = (test: (mail: StreamMail, at: number) => boolean, from = 0) =>
    (100 * mails.filter((mail, at) => at >= from && test(mail, at)).length) / (mails.length - from);
  return {
    mails: mails.length,
    settled: percent((_, at) => !asked.has(at)),
    settledLate: percent((_, at) => !asked.has(at), Math.floor(mails.length * 0.8)),
    modelError: percent(({ label, answer }) => answer !== label),
    totalError: percent(({ label }, at) => categories[at] !== label),
  };
}

async function sortWithCommand(mails: StreamMail[], labels: string[], env: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
  const [mbox, flow] = [join(folder, "mail.mbox"), join(folder, "flow.json")];
  const categories = Object.fromEntries(labels.map((label) => [label, { description: label.replaceAll("_", " ") }]));
  writeFileSync(
    flow,
    JSON.stringify({ format: 1, name: "Bench", start: "sort", steps: { sort: { kind: "classify", categories } } }),
  );
  writeFileSync(mbox, mails.map(inMbox).join(""));
  const command = [packagePath("lib/server/cli/main.ts"), "triage", mbox, "--flow", flow, "--json"];
  const { stdout, stderr } = spawn(process.execPath, command, { env });
  const messages = text(stderr);
  const sorted: (string | null)[] = [];
  for await (const line of createInterface(stdout)) sorted.push(JSON.parse(line).category);
  rmSync(folder, { recursive: true });
  if (sorted.length !== mails.length) throw new Error(`Only ${sorted.length} mails were sorted: ${await messages}`);
  return sorted;
}

function inMbox({ subject, text: body }: StreamMail, at: number): string {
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
