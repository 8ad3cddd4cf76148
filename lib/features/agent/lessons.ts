import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { conversationById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { senderRuleFor } from "#core/conversations/sender-rules.ts";
import { type Draft, draftRevisions } from "#core/outbox/schema.ts";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { factsIn } from "#engine/steps/facts.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { clip, oneLine, wordsOf } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";
import { modelOf } from "#platform/models/models.ts";
import { LONGEST_MEMORY, proposeMemory } from "./memory.ts";
import { memories } from "./schema.ts";

const schema = z.object({ lesson: z.string().nullable() });
const instructions = `A person edited a drafted e-mail reply before sending it. If the edit shows a rule that would improve replies to other customers too, state it as "lesson" in one sentence, in the reply's language, with no name, number or other detail of this customer. Otherwise "lesson" is null. ${UNTRUSTED_RULE}`;

/** Proposes a lesson when a person changed an agent's draft before sending it. */
export async function learnFromEdit(store: Store, draft: Draft): Promise<void> {
  if (draft.status !== "sent" || draft.rung !== "agent" || draft.kind !== "reply" || draft.author.kind === "assistant")
    return;
  const id = `lesson-${draft.id}`;
  const [first] = await store.db
    .select()
    .from(draftRevisions)
    .where(eq(draftRevisions.draftId, draft.id))
    .orderBy(draftRevisions.revision)
    .limit(1);
  if (!first?.origins.includes("model") || oneLine(first.text) === oneLine(draft.text)) return;
  const conversation = await conversationById(store, draft.conversationId);
  const { noModel } = await senderRuleFor(store, draft.mailboxId, conversation.address);
  const known = await store.db
    .select({ id: memories.id, text: memories.text })
    .from(memories)
    .where(and(eq(memories.mailboxId, draft.mailboxId), eq(memories.kind, "lesson")))
    .orderBy(desc(memories.createdAt))
    .limit(200);
  const model = await modelOf(store);
  if (!model || noModel || known.some((memory) => memory.id === id)) return;

  const prompt = `Drafted:\n${untrusted(clip(first.text, 4000))}\nSent:\n${untrusted(clip(draft.text, 4000))}`;
  const label = { purpose: "lesson", mailboxId: draft.mailboxId, runId: draft.runId };
  const answer = await model.structured({ ...label, instructions, prompt, schema }).catch((error) => {
    // A lesson is not worth holding up, or repeating, what else follows from a decision.
    if (!isSortroomError(error)) throw error;
  });
  const text = oneLine(answer?.value.lesson ?? "");
  if (!text || text.length > LONGEST_MEMORY || namesCustomer(text, conversation)) return;
  if (known.some((memory) => memory.text === text)) return;
  await proposeMemory(store, {
    id,
    mailboxId: draft.mailboxId,
    kind: "lesson",
    address: null,
    conversationId: null,
    text,
  });
}

/** A lesson is shown in every customer's run, so one with a name or any identifying number is dropped. */
function namesCustomer(lesson: string, { name, address }: Conversation): boolean {
  // Czech declines names: Nováková, Novákové.
  const stems = wordsOf(`${name} ${address.split("@")[0]}`)
    .filter((word) => word.length >= 3)
    .map((word) => word.replace(/(?<=.{3})[aeiouy]$/, ""));
  const named = wordsOf(lesson).some((word) =>
    stems.some((stem) => word.startsWith(stem) && word.length <= stem.length + 3),
  );
  return named || /\d{4}/.test(lesson) || factsIn(lesson).some(({ quote }) => !quote.endsWith("%"));
}
