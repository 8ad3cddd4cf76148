import { once } from "node:events";
import { defaultSettings } from "#core/mailboxes/defaults.ts";
import { factsOf } from "#core/mailboxes/facts.ts";
import { explain } from "#engine/decision/explain.ts";
import { type CompiledFlow, compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { encryptionProblem } from "#engine/mail/limits.ts";
import type { Ports } from "#engine/steps/ports.ts";
import { triageOutcome } from "#engine/steps/triage.ts";
import { attachmentPort } from "#features/attachments/port.ts";
import { learnedInMemory, learningIsOn } from "#features/learning/port.ts";
import { isSortroomError, messageOf } from "#platform/base/errors.ts";
import { readFlowFile } from "./flow-file.ts";
import { type MailFile, readMailFiles } from "./mail-files.ts";
import { progressBar } from "./progress-bar.ts";
import { printable } from "./terminal.ts";
import { type Verdict, verdictTable } from "./triage-table.ts";
import { threadReader } from "./triage-threads.ts";

/** Enough to hide a model's delay, and few enough that what one mail teaches soon helps the next. */
const AT_ONCE = 8;
const FOR_A_PERSON = {
  category: null,
  rung: "person",
  outcome: "person",
  route: "person",
  why: null,
  requests: [],
  draft: null,
} as const;

interface Options {
  flow: string;
  address?: string;
  allowHost?: string[];
  json?: boolean;
}

export async function triage(paths: string[], options: Options) {
  const flow = compileFlow(await readFlowFile(options.flow));
  const remedies = new Set<string>();
  const judge = judgeWith(flow, await offlinePorts(), options, remedies);
  const table = options.json ? undefined : verdictTable(process.stdout.columns);
  const progress = progressBar();
  // The reader has seen enough, as `head` has.
  process.stdout.on("error", (error) => {
    if (!("code" in error && error.code === "EPIPE")) throw error;
    process.exit(0);
  });

  async function print(verdict: Verdict) {
    progress.count();
    if (process.stdout.isTTY) progress.hide();
    if (!process.stdout.write(`${table?.row(verdict) ?? JSON.stringify(verdict)}\n`))
      await once(process.stdout, "drain");
    progress.show();
  }

  const underWay: Promise<Verdict>[] = [];
  for await (const file of readMailFiles(paths, progress.set)) {
    if ("error" in file && file.error.kind === "missing") process.exitCode = 1;
    underWay.push(judge(file));
    for (const oldest of underWay.splice(0, underWay.length - AT_ONCE + 1)) await print(await oldest);
  }
  for (const verdict of underWay) await print(await verdict);
  progress.hide();
  if (table) console.log(table.summary());
  for (const remedy of remedies) console.error(printable(remedy));
}

async function offlinePorts(): Promise<Ports> {
  const { env } = process;
  if (!env.SORTROOM_MODEL?.trim()) return {};
  const ports = await (await import("./offline-ports.ts")).offlineModelPorts(env);
  if (!learningIsOn(env)) return ports;
  const { offlineEncoder } = await import("#platform/encoder/choice.ts");
  const encoder = await offlineEncoder(env, (done) => done === 0 && console.error("Downloading the encoder…"));
  // A model that cannot be loaded stops the command, and does not just leave every mail to a call.
  await encoder?.encode([""]);
  return { ...ports, learned: learnedInMemory(encoder) };
}

/** `remedies` collects what the user can mend by an option. */
function judgeWith(flow: CompiledFlow, ports: Ports, { address = "", allowHost }: Options, remedies: Set<string>) {
  const settings = defaultSettings();
  const { senderName, timeZone, businessHours } = settings;
  const mailbox = { address, senderName, timeZone, businessHours };
  const read = threadReader(address ? [address] : []);
  return async (file: MailFile): Promise<Verdict> => {
    const { source } = file;
    try {
      if ("error" in file) throw file.error;
      const mail = await read(file.bytes);
      const facts = {
        source,
        subject: mail.subject,
        text: mail.text,
        attachments: mail.attachments.map(({ name }) => name),
        automated: mail.automated !== null,
        replyTo: mail.replyTo?.address ?? null,
      };
      const unreadable = encryptionProblem(mail);
      if (unreadable) return { ...facts, ...FOR_A_PERSON, ...triageOutcome([]), reason: unreadable.message };
      const attachments = attachmentPort(async () => file.bytes);
      const lookup = allowHost && (await import("./named-hosts.ts")).lookupAt(allowHost, facts.replyTo ?? "");
      const known = factsOf({ address: address || (mail.to[0]?.address ?? ""), settings });
      const run = await dryRun(flow, {
        mail,
        unanswered: [mail],
        mailbox,
        now: mail.date,
        ports: { ...ports, attachments, lookup },
        facts: known,
      });
      const draft = run.proposals.find(({ kind }) => kind === "reply") ?? run.proposals[0];
      const [leftOpen] = ((draft?.partial || run.decision?.aside) && draft?.notes?.warnings) || [];
      const problem = leftOpen ?? ("problem" in run.halt ? run.halt.problem : draft?.hold);
      if (problem?.code === "host-not-named") remedies.add(`${problem.message} ${problem.remedy}`);
      return {
        ...facts,
        category: run.category,
        rung: run.rung,
        outcome: run.outcome,
        route: run.decision?.route ?? "workflow",
        why: run.decision ? explain(run.decision).en : null,
        requests:
          run.decision?.requests.map(({ category, quote = null, status }) => ({ category, quote, status })) ?? [],
        draft: draft ? { to: draft.to, subject: draft.subject, text: draft.text } : null,
        ...triageOutcome(run.triage),
        reason: problem?.message ?? null,
      };
    } catch (error) {
      return { source, error: isSortroomError(error) ? error.message : `It could not be triaged: ${messageOf(error)}` };
    }
  };
}
