// Changes and approvals with the IMAP server 60 ms away, each way: node bench/far.ts [MAILS] [PART OF A NAME]
// Times of changes include the half second for which Dovecot holds back its notice.
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "#platform/base/time.ts";
import { mailFrom } from "../test/support/mail.ts";
import { holdBack, round, type Stage, setStage, until } from "./stage.ts";

const [mails = "300", only = ""] = process.argv.slice(2);
const APPROVALS = 8;
const BETWEEN_APPROVALS = 1000;
/** Longer than the connection for changes is kept. */
const REST = 45_000;

const flowOf = (drafts: boolean) => ({
  format: 1,
  name: "Filing",
  start: "label",
  steps: {
    label: { kind: "label", label: "Invoice", next: "move" },
    move: { kind: "move", folder: "Archive", ...(drafts && { next: "reply" }) },
    ...(drafts && { reply: { kind: "reply", template: "We have it." } }),
  },
});

const CASES: Record<string, { without?: string[]; drafts?: true; atRest?: true }> = {
  "label and move": {},
  "the same without MOVE and UIDPLUS": { without: ["MOVE", "UIDPLUS"] },
  "approve meanwhile": { drafts: true },
  "approve at rest": { drafts: true, atRest: true },
};

const rows: Record<string, object> = {};
for (const [name, { without, drafts = false, atRest }] of Object.entries(CASES)) {
  if (!name.includes(only)) continue;
  const count = atRest ? 1 : Number(mails);
  const stage = await setStage({}, { flow: flowOf(drafts), oneWay: 60, dovecot: { without } });
  const { api, imap } = stage;
  const [{ id }] = (await api("/mailboxes")).items;
  if (drafts) await api("/api/call/updateMailbox", { id, settings: { mirrorDrafts: true } });
  const sources = Array.from({ length: count }, (_, number) => mailFrom({ from: `customer${number}@example.com` }));
  const drop = await holdBack(imap, sources);
  await sleep(4000);
  const program = await imap.client();
  const holds = async (folder: string) => (await program.status(folder, { messages: true })).messages;
  await drop();
  if (drafts) {
    await until(async () => (await api("/drafts?status=pending&limit=1")).total === count);
    // The oldest, since their copies are the first to lie in Drafts.
    const oldest = (await api("/drafts?status=pending&limit=500")).items.reverse().slice(0, APPROVALS);
    await sleep(atRest ? REST : 500);
    for (const [at, draft] of oldest.entries()) {
      rows[`${name}, ${at + 1}`] = await approve(stage, draft);
      await sleep(BETWEEN_APPROVALS);
    }
  } else {
    rows[name] = await measure(stage, () => until(async () => (await holds("Archive")) === count, 100, 10 * MINUTE));
    const labelled = (await imap.read("Archive")).filter(({ flags }) => flags.includes("Invoice"));
    if (labelled.length !== count) throw new Error(`Only ${labelled.length} mails were labelled.`);
  }
  await stage.stop();
}
console.table(rows);

/** A token's approval has no undo time. */
async function approve(stage: Stage, { id, revision }: { id: string; revision: number }) {
  const { api, sink } = stage;
  const sent = sink.times.length;
  return measure(stage, async () => {
    await api(`/drafts/${id}/approve`, { revision });
    await until(() => sink.times.length > sent);
  });
}

async function measure({ line, usage }: Stage, work: () => Promise<void>) {
  const [began, { cpu }, { roundTrips }] = [performance.now(), usage(), line];
  await work();
  return {
    seconds: round((performance.now() - began) / 1000),
    "CPU s": round(usage().cpu - cpu),
    "round trips, on all connections": line.roundTrips - roundTrips,
  };
}
