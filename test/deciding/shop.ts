import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

export const letter = (body) => `Hello {{ sender.name }},\n\n${body}\n\nKind regards,\nThe Shop`;

const CATEGORIES = {
  status: { description: "Asks where an order is", keywords: ["where is my order"], next: "find" },
  hours: { description: "Asks when we are open", keywords: ["opening hours"], next: "hours" },
  legal: { description: "Threatens to sue", next: "lawyer" },
  thanks: { description: "Only says thank you", next: "close" },
};

/** A flow with a look-up, two templates, a topic for people and an agent. A step given as undefined is left out. */
export function shop({ categories = {}, sort = {}, ...steps } = {}) {
  const all = {
    sort: { kind: "classify", categories: { ...CATEGORIES, ...categories }, otherwise: "agent", ...sort },
    find: { kind: "extract", fields: { number: { type: "order-number" } }, askModel: false, next: "look" },
    look: { kind: "lookup", table: "orders", column: "order", key: "number", as: "order", next: "status" },
    status: { kind: "reply", template: letter("Order {{ number }} is {{ order.status }}."), send: "automatic" },
    hours: { kind: "reply", template: letter("We are open from 9 to 5."), send: "automatic" },
    lawyer: { kind: "person", note: "Ask the lawyer." },
    close: { kind: "close" },
    agent: { kind: "agent", instructions: "Answer the customer." },
    ...steps,
  };
  return JSON.parse(JSON.stringify({ format: 1, name: "Shop", start: "sort", steps: all }));
}

export const WITH_NO_AGENT = { sort: { otherwise: undefined }, agent: undefined };

const usage = { calls: 1, inputTokens: 1, outputTokens: 1, cost: 0 };
const ORDERS = [{ order: "2026001", status: "shipped" }];

/**
 * A dry run in which the model reads the mail as `asks` says, or, given as an object, by the Sort step's name. With no
 * `asks` there is no model. `run.told` holds what the agent was given each time.
 */
export async function triage(flow, { text = "Where is my order 2026001?", asks, mood, agent, facts, ...given } = {}) {
  const now = Date.UTC(2026, 2, 16, 10);
  const mail = await parseMail(mailFrom({ text, ...given }), { ours: [OUR_ADDRESS], receivedAt: now });
  const businessHours = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00" };
  const mailbox = { address: OUR_ADDRESS, senderName: "Shop", timeZone: "Europe/Prague", businessHours };
  const told = [];
  const propose = { kind: "reply", text: "Hello Dana,\n\nI have changed it.", origins: ["model"], automatic: false };
  const models = asks && {
    model: {
      async classify({ step }) {
        const requests = (Array.isArray(asks) ? asks : asks[step]).map((category) => ({ category }));
        return { reading: { requests, ...mood }, usage };
      },
    },
    learned: { guess: async () => undefined, learn: async () => {} },
    agent: {
      async run(_settings, context) {
        told.push(context);
        if (agent?.handOver) return { rung: "agent", ...agent };
        return { rung: "agent", outcome: "next", propose: { ...propose, ...agent } };
      },
    },
  };
  const lookup = { table: async (_name, where) => ORDERS.filter(({ order }) => order === where.key) };
  const input = { mail, unanswered: [mail], mailbox, now, facts, ports: { lookup, ...models } };
  const run = await dryRun(compileFlow(flow), input);
  return { ...run, told, input, reply: run.proposals.find(({ kind }) => kind === "reply") };
}
