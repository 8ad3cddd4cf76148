import { latestReceived } from "#core/conversations/by-hand.ts";
import { mailboxById, runsById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { placeholdersIn } from "#engine/mail/placeholders.ts";
import type { Origin, Variables } from "#engine/steps/step.ts";
import { renderTemplate, templateText } from "#engine/steps/template.ts";
import type { Known } from "#engine/steps/variables.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

/** A snippet knows what a template would at the end of the conversation's run, and `me`, who is writing. */
export async function snippetFiller(store: Store, conversation: Conversation, { name }: Author) {
  const [run] = (await runsById(store, conversation.runId ? [conversation.runId] : [])).values();
  const found: Variables = Object.assign({}, ...(run?.state.trace ?? []).map(({ set }) => set));
  const known: Known = {
    // Somebody who has not written yet has no name that we know.
    mail: (await latestReceived(store, conversation))?.mail ?? ({ subject: conversation.subject } as Mail),
    mailbox: mailboxFacts(await mailboxById(store, conversation.mailboxId)),
    variables: { me: { value: { name }, origin: "template" }, ...found },
  };
  return (snippet: string) => filledIn(snippet, known);
}

function filledIn(snippet: string, known: Known) {
  const origins = new Set<Origin>();
  function filled(template: string): string | undefined {
    const rendered = templateText.safeParse(template).success && renderTemplate(template, known);
    if (!rendered || "missing" in rendered) return undefined;
    for (const origin of rendered.origins) origins.add(origin);
    return rendered.text;
  }
  // With a value missing, the others are still filled in.
  const text = filled(snippet) ?? snippet.replace(/\{\{[^{}]*\}\}/g, (value) => filled(value) ?? value);
  return {
    text,
    unfilled: placeholdersIn(text),
    /** Pass them on with the draft. */
    origins: [...origins].filter((origin) => origin === "lookup" || origin === "model"),
  };
}
