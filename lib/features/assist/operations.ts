import { eq } from "drizzle-orm";
import { z } from "zod";
import { draftById, findMail, mailboxById } from "#core/conversations/rows.ts";
import { messages } from "#core/conversations/schema.ts";
import { byId, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { decide, requireAsSeen } from "#core/outbox/decide.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { languageOf } from "#engine/mail/language.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { factWarnings } from "#engine/steps/fact-warnings.ts";
import type { DraftNotes } from "#engine/steps/step.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { invalid } from "#platform/base/errors.ts";
import { columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { helperFor } from "./helper.ts";
import { authorsOf, bodyOf, inWords, requireShowable, showableMails } from "./mails.ts";
import { nameOfLanguage, rewrite, summarise, translate, writeOut } from "./tasks.ts";

const language = z.string().refine(nameOfLanguage, "Name a language by its code, such as de");
const EDITABLE: Draft["status"][] = ["pending", "failed"];

const noText = () =>
  invalid(
    "help-needs-text",
    "There is no text for the model to work on.",
    "Write a few words first, or pick a mail with text.",
  );

export const translateMail = defineOperation({
  summary: "Has the model translate what a mail newly says. Nothing is stored.",
  scope: "draft",
  route: "POST /messages/:id/translate",
  input: byId.extend({ language }),
  async run({ id, language }, call) {
    const { store, actor } = call;
    const [found] = await store.db
      .select(columns(messages, "mailboxId", "conversationId", "address", "mail"))
      .from(messages)
      .where(eq(messages.id, id));
    const { mailboxId, conversationId, address, mail } = requireVisible(actor, found, "mail");
    await requireShowable(store, await visibleConversation(conversationId, call), [address, ...authorsOf(mail)]);
    const helper = await helperFor(store, mailboxId, "translate");
    const source = [mail.subject, bodyOf(mail)].join("\n\n").trim();
    if (!source) throw noText();
    const text = await translate(helper, source, language);
    return { text, warnings: factWarnings(text, [source], [], Date.now()), ...helper.receipt() };
  },
});

export const summariseConversation = defineOperation({
  summary:
    "Has the model summarise all mail with the correspondent in a conversation. `withheld` counts mails whose authors are kept from models. Nothing is stored.",
  scope: "draft",
  route: "POST /conversations/:id/summarise",
  input: byId.extend({ language }),
  async run({ id, language }, call) {
    const { store } = call;
    const conversation = await visibleConversation(id, call);
    await requireShowable(store, conversation);
    const helper = await helperFor(store, conversation.mailboxId, "summarise");
    const { settings } = await mailboxById(store, conversation.mailboxId);
    const { mails, withheld } = await showableMails(store, conversation);
    if (mails.length === 0) throw noText();
    const thread = mails.map((mail) => inWords(mail, settings.timeZone));
    const text = await summarise(helper, thread, language);
    const warnings = factWarnings(text, thread, [], Date.now());
    return { text, mails: mails.length, withheld, warnings, ...helper.receipt() };
  },
});

export const suggestWording = defineOperation({
  summary:
    "Has the model reword this revision of a draft, and answers with the `text`, which you may then save. Every later wording of the draft has the origin `model`, and what the model added is among its warnings.",
  scope: "draft",
  route: "POST /drafts/:id/suggest",
  input: byId.extend({
    revision: z.int().describe("The revision that you read"),
    task: z.enum(["write", "rewrite", "translate"]).describe("`write` turns the draft's few words into a reply"),
    wish: z.string().trim().min(1).max(1000).default("Correct it, and make it read well.").describe("For `rewrite`"),
    language: language.optional().describe("For `translate`. By default, that of the correspondent's latest mail"),
  }),
  async run({ id, revision, task, wish, language }, call) {
    const { store, actor } = call;
    const draft = requireVisible(actor, await draftById(store, id), "draft");
    requireAsSeen(draft, { id, revision }, EDITABLE);
    const conversation = await visibleConversation(draft.conversationId, call);
    const answered = await findMail(store, draft.answers);
    await requireShowable(store, conversation, [draft.to, ...(answered ? authorsOf(answered.mail) : [])]);
    const helper = await helperFor(store, draft.mailboxId, task === "translate" ? task : "rewrite");
    if (draft.kind === "webhook" || !draft.text.trim()) throw noText();

    const { timeZone, style = "" } = (await mailboxById(store, draft.mailboxId)).settings;
    const { mails, withheld } = await showableMails(store, conversation);
    const side = (direction?: "in" | "out") =>
      mails.filter((mail) => !direction || mail.direction === direction).map((mail) => inWords(mail, timeZone));
    const theirLatest = mails.findLast(({ direction }) => direction === "in")?.mail;

    async function reworded() {
      if (task === "rewrite") return { text: await rewrite(helper, draft.text, wish, style), unread: 0 };
      if (task === "translate")
        return { text: await translate(helper, draft.text, language ?? languageLike(theirLatest)), unread: 0 };
      const { text, unread } = await writeOut(helper, draft.text, side(), style);
      return { text, unread: unread + withheld };
    }
    const { text, unread } = await reworded();
    const warnings = factWarnings(text, [draft.text, wish, ...side("out")], side("in"), Date.now());
    await noteHelp(store, draft, warnings);
    return { text, unread, warnings, ...helper.receipt() };
  },
});

function languageLike(mail: Mail | undefined): string | { like: string } {
  const like = mail && bodyOf(mail);
  if (like) return languageOf(like) ?? { like };
  throw invalid(
    "help-needs-language",
    "They have written nothing that shows their language.",
    "Name the language to translate into.",
  );
}

/** Written before the text is handed out, so that its origin and its warnings do not depend on whoever saves it. */
function noteHelp(store: Store, { id, mailboxId }: Draft, added: NonNullable<DraftNotes["warnings"]>) {
  return store.transaction(
    async () =>
      decide(store, await draftById(store, id), EDITABLE, ({ notes }) => {
        const { warnings = [] } = notes;
        const fresh = added.filter(({ quote }) => !warnings.some((known) => known.quote === quote));
        return { notes: { ...notes, helped: true, warnings: [...warnings, ...fresh] } };
      }),
    mailboxId,
  );
}
