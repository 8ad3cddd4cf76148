import { approveDraft } from "#core/outbox/decide.ts";

const FIRST = "Dana Omar Petr Lucie Ingrid Tomas Amira Felix Greta Hugo Irena Jonas Klara".split(" ");
const LAST = "Reed Haddad Novak Svoboda Lindqvist Brandt Farouk Moreau Okafor Tanaka Walsh".split(" ");
const STATES = ["on its way", "being packed", "delivered"];

/** The same number always gives the same invented customer, and the first 143 differ in name. */
export function customer(number) {
  const [first, last] = [FIRST[number % FIRST.length], LAST[number % LAST.length]];
  const address = `${first}.${last}${number}@example.com`.toLowerCase();
  const name = `${first} ${last}`;
  const order = String(48_100 + number * 7);
  return {
    first,
    last,
    name,
    address,
    from: `${name} <${address}>`,
    order,
    status: STATES[number % 3],
    parcel: `DR${731_000 + number * 13}CZ`,
  };
}

export const customers = (count, first = 0) => Array.from({ length: count }, (_, offset) => customer(first + offset));

export const ordersOf = (people) =>
  ["Order,E-mail,Status,Parcel", ...people.map((one) => [one.order, one.address, one.status, one.parcel].join())].join(
    "\n",
  );

const QUESTIONS = [
  (order) => `Hello, where is my order ${order}? I have not heard anything.`,
  (order) => `Hi, could you tell me where is my order ${order}?`,
  (order) => `Any news about order ${order}? It is a present.`,
];

export const askingAboutOrder = ({ from, order }, number = 0) => ({
  from,
  subject: "My order",
  text: QUESTIONS[number % 3](order),
});

export const orderAnswer = ({ first, order, status, parcel }) =>
  `Hello ${first},\n\nYour order ${order} is ${status}. You can follow it with the parcel number ${parcel}.\n\nKind regards,\nThe Teashop team`;

export const ORDER_TEMPLATE = orderAnswer({
  first: '{{ sender.name | split: " " | first }}',
  order: "{{ order_number }}",
  status: "{{ orders.status }}",
  parcel: "{{ orders.parcel }}",
});

/** A person approves all that waits, after `rewrite` if it gives a text, and does not wait out the time to undo. */
export async function approveAll(app, rewrite = (_draft) => undefined) {
  await app.settle();
  await Promise.all(
    (await app.pendingDrafts()).map(async (draft) => {
      const text = rewrite(draft);
      const seen = text ? await app.call("editDraft", { id: draft.id, revision: draft.revision, text }) : draft;
      await approveDraft(app.store, seen, { kind: "person", id: "alena", name: "Alena" }, 0);
    }),
  );
  await app.settle();
}
