import { mailsById } from "#core/conversations/rows.ts";
import type { Conversation, Message } from "#core/conversations/schema.ts";
import { factsOf } from "#core/mailboxes/facts.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { users } from "#core/operations/schema.ts";
import { hourlyCap } from "#core/outbox/caps.ts";
import { sentTemplates } from "#core/outbox/propose.ts";
import type { RunInput } from "#engine/flow/advance.ts";
import type { Store } from "#platform/db/store.ts";
import type { PortsFor } from "./scope.ts";
import type { Version } from "./versions.ts";

/** What a run works on. */
export interface RunSubject {
  mailbox: Mailbox;
  conversation: Conversation;
  latest: Pick<Message, "id" | "history" | "mail">;
  portsFor: PortsFor;
  /** The conversation begins with this batch, so nothing has been sent in it. */
  isNew?: boolean;
}

/** Bounds the work that one sender can cause by writing again and again. */
const MOST_UNANSWERED = 20;

export async function inputOf(
  store: Store,
  { mailbox, conversation, latest, portsFor, isNew }: RunSubject,
  version: Version,
  runId: string,
): Promise<RunInput> {
  const earlierIds = conversation.unanswered.filter((id) => id !== latest.id).slice(-MOST_UNANSWERED);
  const earlier = await mailsById(store, earlierIds);
  const { address, id: conversationId } = conversation;
  return {
    mail: latest.mail,
    unanswered: [...earlierIds.flatMap((id) => earlier.get(id)?.mail ?? []), latest.mail],
    mailbox: mailboxFacts(mailbox),
    now: Date.now(),
    facts: {
      unanswered: conversation.unanswered.length,
      sentTemplates: isNew ? [] : await sentTemplates(store, conversationId),
    },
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

/** The same for live and dry runs. */
export async function storedFacts(store: Store, { address, settings }: Mailbox) {
  const team = (await store.db.select({ email: users.email }).from(users)).map(({ email }) => email);
  return factsOf({ address, settings: { ...settings, autoSendsPerHour: hourlyCap(store, settings) } }, team);
}

export function mailboxFacts({
  address,
  settings: { senderName, style, timeZone, businessHours },
}: Mailbox): RunInput["mailbox"] {
  return { address, senderName, timeZone, businessHours, ...(style && { style }) };
}
