import { eq } from "drizzle-orm";
import { z } from "zod";
import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { flows, flowVersions, runs } from "#core/runs/schema.ts";
import { createFlow } from "#features/flows/publish.ts";
import { flowDrafts } from "#features/flows/schema.ts";
import { starterFlow } from "#features/flows/starters.ts";
import { keepToPresentMailboxes } from "#features/sharing/new-mailbox.ts";
import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";
import type { Store } from "#platform/db/store.ts";
import { addSampleOrders, sortTwoRequests } from "../sample-shop.ts";
import { language } from "./inputs.ts";

const AUTHOR = { kind: "flow", id: "sample", name: "Sortroom" } as const;
const WORDS = defineMessages("sample", { mark: "sample" });

export const addSampleMailbox = defineOperation({
  title: "Sample mail added",
  summary: "Adds a mailbox of invented mail and orders, run by the real engine. It has no servers, so it cannot send.",
  scope: "admin",
  input: z.object({ language }),
  audit: () => ({}),
  async run({ language }, { store, portsFor }) {
    const { SAMPLE_ADDRESS, sampleMail } = await import("#core/mailboxes/sample/sample-mail.ts");
    const mailbox: Mailbox = { ...newMailbox(SAMPLE_ADDRESS), source: "sample" };
    mailbox.settings.senderName = "Juniper Home";
    const arrivals = await readArrivals(mailbox, await sampleMail(language));
    return store.transaction(async () => {
      const [existing] = await store.db
        .select({ id: mailboxes.id })
        .from(mailboxes)
        .where(eq(mailboxes.source, "sample"));
      if (existing) return existing;
      // A flow of its own, so that what is learned from invented mail never sorts real mail.
      const starter = starterFlow("shop-support", language);
      const flowId = await createFlow(
        store,
        { ...starter, name: `${starter.name} (${textsIn(language, WORDS).mark})` },
        AUTHOR,
      );
      await keepToPresentMailboxes(store);
      await store.db.insert(mailboxes).values({ ...mailbox, flowId });
      await addSampleOrders(store, mailbox.id, language);
      await ingest(store, mailbox.id, arrivals, portsFor);
      await sortTwoRequests(store, mailbox.id, starter, portsFor);
      await store.publish("mailboxes", mailbox.id);
      return { id: mailbox.id };
    }, "mailboxes");
  },
});

/** The sample's flow goes with it, unless a person has made something of it. */
export async function deleteUnusedSampleFlow(store: Store, flowId: string): Promise<void> {
  const edits = await store.db
    .select({ author: flowDrafts.author })
    .from(flowDrafts)
    .where(eq(flowDrafts.flowId, flowId));
  const [user] = await store.db.select({ id: mailboxes.id }).from(mailboxes).where(eq(mailboxes.flowId, flowId));
  const [run] = await store.db.select({ id: runs.id }).from(runs).where(eq(runs.flowId, flowId)).limit(1);
  if (user || run || edits.some(({ author }) => author.id !== AUTHOR.id)) return;
  await store.db.delete(flowVersions).where(eq(flowVersions.flowId, flowId));
  await store.db.delete(flows).where(eq(flows.id, flowId));
  await store.publish("flows", flowId);
}
