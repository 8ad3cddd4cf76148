import { onTestFinished } from "vitest";
import { flowOf, startApp } from "./app.ts";
import { type Script, startModelServer } from "./model-server.ts";
import { startToolServer } from "./tool-server.ts";

/**
 * An app whose flow is one agent step. With `shop`, the step has the shop's MCP server: `list_orders` is pinned,
 * `read_page` is public and `refund` needs approval.
 */
export async function startAgent(
  script: Script,
  { step = {}, steps = {}, env = {}, shop: withShop = false, vendor = "compatible" } = {},
) {
  const model = await startModelServer(script);
  const shop = withShop ? await startToolServer() : undefined;
  const agent = { kind: "agent", instructions: "Answer the customer.", servers: shop ? ["shop"] : [], ...step };
  const app = await startApp({ flow: flowOf({ ...steps, agent }), env: { ...model.envFor(vendor), ...env } });
  onTestFinished(() => Promise.all([model.stop(), shop?.stop()]));
  if (shop) {
    await app.call("saveToolServer", { name: "shop", url: shop.url, auth: "token", token: shop.token });
    await app.call("setToolPolicy", { server: "shop", tool: "list_orders", readOnly: true, pin: "email" });
    await app.call("setToolPolicy", { server: "shop", tool: "read_page", readOnly: true, public: true });
  }

  /** Where the newest conversation stands, once all that is due has been done. */
  async function outcome() {
    await app.settle();
    const [{ id }] = (await app.call("listConversations")).items;
    const { place, handOver, runId, drafts } = await app.call("getConversation", { id });
    const run = await app.call("getRunTimeline", { runId });
    const { request } = await app.call("getAgentRequest", { conversationId: id });
    return { id, place, handOver, run, request, draft: drafts.at(-1), events: run.steps.at(-1).events };
  }

  return {
    app,
    model,
    shop,
    outcome,
    handle: (mail = {}) => app.receive(mail).then(outcome),
    /** The agent's own requests to the model, without the critic's. */
    turns: () => model.requests.filter(({ tools }) => tools.length > 0),
  };
}

export const warningsOf = (draft) =>
  draft.notes.warnings.map(({ code, quote }) => (quote ? `${code}: ${quote}` : code));

export function withAttachment(name: string, type: string, content: Buffer | string, text = "See the attachment.") {
  const file = [
    `Content-Type: ${type}`,
    `Content-Disposition: attachment; filename="${name}"`,
    "Content-Transfer-Encoding: base64",
  ];
  return {
    headers: { "Content-Type": "multipart/mixed; boundary=part", "MIME-Version": "1.0" },
    text: [
      "--part",
      "Content-Type: text/plain",
      "",
      text,
      "--part",
      ...file,
      "",
      Buffer.from(content).toString("base64"),
      "--part--",
    ].join("\n"),
  };
}
