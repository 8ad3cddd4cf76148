import { eq } from "drizzle-orm";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { onOlderVersions } from "#core/runs/older-versions.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { createFlow, publishFlow } from "#features/flows/publish.ts";
import { saveEnvironmentMailbox } from "#features/mailbox-setup/environment.ts";
import { wholeNumberFrom } from "#platform/base/config.ts";
import { invalid } from "#platform/base/errors.ts";
import { defineSetting } from "#platform/db/settings.ts";
import type { Store } from "#platform/db/store.ts";

/** The file as it was last published, so that a restart does not undo what people have published since. */
const flowFile = defineSetting("flow-file", z.string().default(""));
const AUTHOR = { kind: "token", id: "flow-file", name: "--flow" } as const;

/**
 * Stores the mailbox that the environment names, and publishes the flow for it if the file has changed.
 * Of a new version it returns what is left on the older ones.
 */
export function applyEnvironment(store: Store, flow?: Flow) {
  // A mistyped cap should stop the start, not the first reply.
  wholeNumberFrom(store.config.env, "SORTROOM_AUTO_SENDS_PER_HOUR");
  return store.transaction(async () => {
    const mailbox = await saveEnvironmentMailbox(store);
    if (!flow) return undefined;
    if (!mailbox) {
      throw invalid(
        "flow-without-mailbox",
        "--flow publishes a flow for the mailbox in the environment, and there is none.",
        "Set SORTROOM_ADDRESS, SORTROOM_IMAP_URL and SORTROOM_SMTP_URL, or import the flow in the browser.",
      );
    }
    const changed = (await flowFile.get(store)) !== JSON.stringify(flow);
    await flowFile.set(store, JSON.stringify(flow));
    if (!mailbox.flowId)
      await store.db
        .update(mailboxes)
        .set({ flowId: await createFlow(store, flow, AUTHOR) })
        .where(eq(mailboxes.id, mailbox.id));
    if (!mailbox.flowId || !changed) return undefined;
    const { number, held } = await publishFlow(store, mailbox.flowId, flow, AUTHOR);
    return { number, held, ...(await onOlderVersions(store, mailbox.flowId, null)) };
  }, "environment");
}
