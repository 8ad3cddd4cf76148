import { and, eq, sql } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { mailsById } from "./rows.ts";
import { saysTheSame, shareAParagraph } from "./same-words.ts";
import { messages } from "./schema.ts";

export type Likeness = "surely" | "maybe";

const answerableAmong = prepared((db) =>
  db
    .select(columns(messages, "id", "messageId", "from"))
    .from(messages)
    .where(and(among(messages.messageId, sql.placeholder("ids")), eq(messages.copyIn, ""))),
);

/**
 * Which of these new mails came before, in any mailbox or earlier in the list, and only differ by what a gateway did
 * to them. Their sender, Message-ID and date must be the same.
 */
export async function alteredCopies(store: Store, mails: Mail[]): Promise<Map<Mail, Likeness>> {
  const named = mails.filter(({ messageId }) => messageId !== null);
  if (named.length === 0) return new Map();
  const keys = new Set(named.map(keyOf));
  const stored = await answerableAmong(store, { ids: JSON.stringify(named.map(({ messageId }) => messageId)) });
  const earlier = await mailsById(
    store,
    stored.flatMap(({ id, messageId, from }) => (keys.has(`${messageId} ${from}`) ? id : [])),
  );
  const originals = Map.groupBy(
    [...earlier.values()].map(({ mail }) => mail),
    keyOf,
  );
  const altered = new Map<Mail, Likeness>();
  for (const mail of named) {
    const before = originals.get(keyOf(mail)) ?? [];
    const alike = before.filter(
      ({ date, replyTo }) => date === mail.date && replyTo?.address === mail.replyTo?.address,
    );
    if (alike.some((other) => saysTheSame(mail, other))) altered.set(mail, "surely");
    else if (alike.some((other) => shareAParagraph(mail, other))) altered.set(mail, "maybe");
    else originals.set(keyOf(mail), [...before, mail]);
  }
  return altered;
}

function keyOf({ messageId, from }: Mail): string {
  return `${messageId} ${from?.address ?? ""}`;
}
