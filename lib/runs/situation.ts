import { mailsById } from "../db/rows.ts";
import type { Conversation, Message } from "../db/schema/conversations.ts";
import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import type { Situation } from "../flow/advance.ts";
import type { PortsFor } from "./scope.ts";
import type { Version } from "./versions.ts";

/** What a run works on. */
export interface Matter {
  mailbox: Mailbox;
  conversation: Conversation;
  latest: Pick<Message, "id" | "mail">;
  portsFor: PortsFor;
  /** The conversation begins with this batch, so nothing has been sent in it. */
  isNew?: boolean;
}

/** Bounds the work that one sender can cause by writing again and again. */
const MOST_UNANSWERED = 20;

export async function situationOf(
  store: Store,
  { mailbox, conversation, latest, portsFor }: Matter,
  version: Version,
  runId: string,
): Promise<Situation> {
  const earlierIds = conversation.unanswered.filter((id) => id !== latest.id).slice(-MOST_UNANSWERED);
  const earlier = await mailsById(store, earlierIds);
  const { address, id: conversationId } = conversation;
  return {
    mail: latest.mail,
    unanswered: [...earlierIds.flatMap((id) => earlier.get(id)?.mail ?? []), latest.mail],
    mailbox: mailboxFacts(mailbox),
    now: Date.now(),
    ports: await portsFor({
      mailbox,
      address,
      conversationId,
      messageId: latest.id,
      flowId: version.flowId,
      flow: version.flow,
      runId,
    }),
  };
}

export function mailboxFacts({
  address,
  settings: { senderName, timeZone, businessHours },
}: Mailbox): Situation["mailbox"] {
  return { address, senderName, timeZone, businessHours };
}
