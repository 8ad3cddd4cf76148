import { latestReceived } from "#core/conversations/by-hand.ts";
import { latestRunOf, mailboxById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { placeholdersIn } from "#engine/mail/placeholders.ts";
import type { Order } from "#engine/steps/order-fields.ts";
import { withDays } from "#engine/steps/orders.ts";
import type { Origin } from "#engine/steps/step.ts";
import { variablesAfter } from "#engine/steps/step.ts";
import { renderTemplate, templateText } from "#engine/steps/template.ts";
import type { Known } from "#engine/steps/variables.ts";
import { customerOrders } from "#features/shops/customer-rows.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

/** What the starters call an order, in each language. */
const ORDER_NAMES = ["order", "objednávka"];
const MOST_ORDERS = 10;

/**
 * A snippet knows what a template would at the end of the conversation's run, `me`, who is writing, and the customer's
 * only order. With several orders, `byOrder` has its text for each.
 */
export async function snippetFiller(store: Store, conversation: Conversation, { name }: Author) {
  const run = await latestRunOf(store, conversation);
  const found = variablesAfter(run?.state.trace ?? []);
  const known: Known = {
    // Somebody who has not written yet has no name that we know.
    mail: (await latestReceived(store, conversation))?.mail ?? ({ subject: conversation.subject } as Mail),
    mailbox: mailboxFacts(await mailboxById(store, conversation.mailboxId)),
    variables: { me: { value: { name }, origin: "template" }, ...found },
  };
  let orders: Promise<Order[]> | undefined;
  return async (snippet: string) => {
    const plain = { ...filledIn(snippet, known), byOrder: [] };
    // What the run settled on stands, so that one text never mixes two orders.
    const wanted = ORDER_NAMES.filter(
      (name) => Object.keys(found[name]?.value ?? {}).length === 0 && snippet.includes(`${name}.`),
    );
    if (wanted.length === 0 || !conversation.address) return plain;
    orders ??= customerOrders(store, conversation.mailboxId, conversation.address);
    const byOrder = (await orders).map((order) => {
      const variable = { value: withDays(order, known.mailbox.timeZone), origin: "lookup" } as const;
      const variables = { ...known.variables, ...Object.fromEntries(wanted.map((name) => [name, variable])) };
      return { number: order.number, ...filledIn(snippet, { ...known, variables }) };
    });
    if (byOrder.every(({ text }) => text === plain.text)) return plain;
    if (byOrder.length > 1) return { ...plain, byOrder: byOrder.slice(0, MOST_ORDERS) };
    const [{ text, unfilled, origins } = plain] = byOrder;
    return { ...plain, text, unfilled, origins };
  };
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
