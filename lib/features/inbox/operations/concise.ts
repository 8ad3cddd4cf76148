import type { Conversation } from "#core/conversations/schema.ts";
import { CAUTION, fenced, PAGE_ITEMS, reasonOf, timeOf } from "#core/operations/concise.ts";
import type { Page } from "#core/operations/operation.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { untrusted } from "#engine/mail/for-models.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { threadOf } from "./mails.ts";

const SHOWN_OF_A_MAIL = 2500;
const MOST_COUNTED = 1000;
export const SHORT_LIST = { limit: PAGE_ITEMS, countUpTo: MOST_COUNTED };

type Listed = Pick<Conversation, "id" | "lastMessageAt" | "name" | "address" | "subject" | "snippet">;

export const linkTo = (url: string, conversationId: string) => `${url}/inbox?conversation=${conversationId}`;

export function conciseList({ items, total, next }: Page<Listed & { view: string; category: string | null }>) {
  return {
    ...CAUTION,
    items: items.map(({ id, view, lastMessageAt, category, name, address, subject, snippet }) => ({
      conversation: id,
      place: view,
      at: timeOf(lastMessageAt),
      category: category ?? undefined,
      mail: fenced(`${clip(name, 60)} <${address}> | ${clip(subject, 120)} | ${clip(snippet, 120)}`),
    })),
    total: total < MOST_COUNTED ? total : `${MOST_COUNTED} or more`,
    next: next ?? undefined,
  };
}

export function conciseMail(mail: Awaited<ReturnType<typeof threadOf>>["messages"][number]) {
  const { id, direction, receivedAt, from, subject, text, newText, attachments, automated, clipped } = mail;
  const files = attachments.map(({ name }) => name).join(", ");
  const head = [
    from && `From: ${from.name} <${from.address}>`,
    `Subject: ${subject}`,
    files && `Attachments: ${files}`,
  ];
  const body = clip(newText.trim() || text.trim(), SHOWN_OF_A_MAIL);
  return {
    id,
    direction,
    at: timeOf(receivedAt),
    automated: automated ? true : undefined,
    text: untrusted([...head.flatMap((line) => (line ? oneLine(clip(line, 300)) : [])), "", body].join("\n")),
    /** Quoted text and whatever is past the limit are left for a call with `mail`. */
    shortened: clipped || body !== text.trim() || undefined,
  };
}

export function conciseDraft({ id, revision, kind, status, author, origins, to, cc, subject, text, problem }: Draft) {
  const open = status === "pending";
  return {
    ...{ id, revision, kind, status },
    author: author.name,
    editedByPerson: origins.includes("person") || undefined,
    why: reasonOf(problem),
    // A webhook's address and body can hold a key.
    envelope: kind === "webhook" ? undefined : fenced({ to, cc: cc.length > 0 ? cc : undefined, subject }),
    text: kind === "webhook" ? undefined : fenced(text, open ? 20_000 : 300),
  };
}
