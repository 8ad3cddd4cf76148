import { applyEvent } from "#core/conversations/apply.ts";
import { whyForPeople } from "#core/conversations/for-people.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { rerun } from "#core/runs/rerun.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import { conflict } from "#platform/base/errors.ts";
import { chunksOf } from "#platform/base/lists.ts";
import type { Store } from "#platform/db/store.ts";
import { findUnanswered, type Unanswered, type Wanted } from "./unanswered.ts";

const AT_ONCE = 25;

/** Runs the flow on imported mail that still has no answer. The hold policy lets nothing of such a run go by itself. */
export async function takeUp(store: Store, mailbox: Mailbox, wanted: Wanted, portsFor: PortsFor): Promise<number> {
  if (!(await publishedVersion(store, mailbox.flowId))) {
    throw conflict(
      "history-needs-flow",
      "This mailbox has no published flow.",
      "Publish one, or pick one in the mailbox's settings, and try again.",
    );
  }
  const all = (await findUnanswered(store, mailbox, wanted)).map(({ conversation }) => conversation.id);
  let started = 0;
  for (const ids of chunksOf(all, AT_ONCE)) {
    started += await store.transaction(async () => {
      // Somebody may be taking up the same mail in another mailbox.
      await store.transaction(async () => {}, "new-mail");
      const still = await findUnanswered(store, mailbox, { ...wanted, ids });
      for (const one of still) await begin(store, mailbox, one, portsFor);
      return still.length;
    }, mailbox.id);
  }
  return started;
}

async function begin(store: Store, mailbox: Mailbox, { conversation, mails }: Unanswered, portsFor: PortsFor) {
  await applyEvent(store, conversation, { type: "mail-arrived", kind: "live", unseen: false });
  for (const { id: messageId, receivedAt } of mails)
    await applyEvent(store, conversation, { type: "answer-wanted", messageId, receivedAt });
  const reason = await whyForPeople(store, mailbox, { conversation, isNew: false, latest: mails.at(-1) });
  if (reason) await applyEvent(store, conversation, { type: "handed-over", reason });
  else await rerun(store, [conversation], portsFor);
}
