import { onTestFinished } from "vitest";
import { flowOf, startApp } from "../support/app.ts";
import { publish } from "../support/flow-edits.ts";
import { replyingWith, startModelServer } from "../support/model-server.ts";
import { addTable } from "../support/tables.ts";
import { shop } from "./shop.ts";

const CUES = { status: /order/i, hours: /open/i, legal: /\bsue\b/i, "none of these": /address/i };

/** Reads a mail by its cues, and as the agent changes an address. */
export function knowingModel({ tools, user }) {
  if (tools.length > 0) return replyingWith("Hello Dana,\n\nI have changed the address.");
  const [category = "thanks", ...also] = Object.keys(CUES).filter((name) => CUES[name].test(user));
  return {
    json: { category, also, upset: /furious/.test(user), reason: "Dana asks" },
    usage: { input: 1000, output: 10 },
  };
}

export const MAILS = {
  one: "When are you open?",
  joint: "Where is my order 2026001? And when are you open?",
  rest: "When are you open? Please change my address.",
  noRow: "Has order 2026999 left?",
  partial: "When are you open? I will sue you.",
  upset: "I am furious. When are you open?",
};

/** The shop's flow on a running app. `write` sends each text from another customer, under its key as the subject. */
export async function startShop({ flow = shop(), env = {} } = {}) {
  const model = await startModelServer(knowingModel);
  onTestFinished(model.stop);
  const app = await startApp({ flow: flowOf({ end: { kind: "close" } }), env: { ...model.env, ...env } });
  await addTable(app, "order,status\n2026001,shipped\n", { public: true });
  await publish(app, flow);
  let senders = 0;
  async function write(mails) {
    for (const [subject, text] of Object.entries(mails)) {
      await app.receive({ subject, text, from: `dana${senders++}@example.com` });
      await app.settle();
    }
  }
  return { app, model, write };
}
