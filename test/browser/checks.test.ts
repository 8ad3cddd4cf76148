import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { knowingModel, MAILS } from "../deciding/scripted-shop.ts";
import { shop, WITH_NO_AGENT } from "../deciding/shop.ts";
import { flowOf } from "../support/app.ts";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { customers } from "../support/customers.ts";
import { DEAD_PORT } from "../support/dead-port.ts";
import { edited, publish, saveDraft } from "../support/flow-edits.ts";
import { startImapServer } from "../support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startModelServer } from "../support/model-server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: { returns: { keywords: ["return"], next: "tell" }, invoices: { keywords: ["invoice"], next: "call" } },
  },
  tell: { kind: "reply", template: "Hello {{ sender.name }},\n\nwe accept returns for 30 days.", next: "pause" },
  pause: { kind: "wait", amount: 3, next: "remind" },
  remind: { kind: "reply", template: "Did that help?" },
  call: { kind: "webhook", url: `http://127.0.0.1:${DEAD_PORT}/books`, next: "file" },
  file: { kind: "move", folder: "Archive" },
});
const DRAFT = edited(FLOW, ({ tell, remind, file }) => {
  tell.template = tell.template.replace("accept", "accept NO");
  remind.send = "automatic";
  file.folder = "Trash";
});

async function startChecking(flow, more = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-flow-"));
  writeFileSync(join(folder, "flow.json"), JSON.stringify(flow));
  const [imap, smtp] = [await serverFor(startImapServer), await startSmtpServer()];
  const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
  const app = await startBrowser({ env: { ...env, ...more }, args: ["--flow", join(folder, "flow.json")] });
  onTestFinished(async () => {
    await app.stop();
    await smtp.stop();
    rmSync(folder, { recursive: true });
  });
  const { page } = app;
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  async function looksRight(name) {
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, name);
  }
  await eventually(async () => (await fetch(`${app.url}/api/health`)).ok).toBe(true);
  return { app, page, imap, press, looksRight };
}

describeInBrowser("Checking a draft", () => {
  test("a replay and a saved case show what would happen differently", { timeout: 180_000 }, async () => {
    const { app, page, imap, press, looksRight } = await startChecking(FLOW);
    const pending = async () => (await app.call("listDrafts", { status: "pending" })).items;
    for (const [number, { from, order }] of customers(6).entries())
      await imap.deliver(mailFrom({ from, subject: `${number < 5 ? "Return of" : "Invoice for"} order ${order}` }));
    await eventually(pending).toHaveLength(6);
    const [{ id: flowId }] = (await app.call("listFlows", {})).items;
    const { conversationId } = (await pending()).find(({ kind }) => kind === "reply");
    await app.call("saveCase", { conversationId });
    await saveDraft({ ...app, flowId }, DRAFT);

    await page.goto(`/flows/${flowId}`);
    await press("Replay");
    await press("Replay past mail");
    await page.getByText("6 mails would be handled differently").waitFor();
    const panel = page.getByRole("complementary", { name: "Replay" });
    expect(await panel.locator("ins").allTextContents()).toEqual(["NO "]);
    expect(await panel.innerText()).toMatch(/When the wait is over.*Reply, with no approval.*Move to “Trash”/s);
    await looksRight("replay");
    await publish({ ...app, flowId }, DRAFT);
    await panel.getByText("Another version has been published.").waitFor();
    await looksRight("replay-outdated");

    await page.goto("/evals");
    await press("Run 1 case");
    await page.getByText("Something else would happen to the mail.").waitFor();
    await page.getByRole("button", { name: /^Return of order/ }).click();
    await page.getByText("When the wait is over").waitFor();
    await looksRight("case-result");
    await press("Expect this from now on");
    await page.getByText("The case expects this from its next run on.").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("tab", { name: /^Cases/ }).click();
    await page.getByRole("button", { name: /^Return of order/ }).click();
    await page.getByText("Reply, with no approval").waitFor();
    await looksRight("case");
    expect(app.errors).toEqual([]);
  });

  test("a replay says why a route changes and what care costs, and a try shows the decision", {
    timeout: 180_000,
  }, async () => {
    const model = await startModelServer(knowingModel);
    onTestFinished(model.stop);
    const categories = { status: { description: "Asks where an order is", next: "status" } };
    const steps = {
      categories,
      find: undefined,
      look: undefined,
      status: { kind: "reply", template: "Hello,\n\nIt left today." },
    };
    const { app, page, imap, press, looksRight } = await startChecking(shop(steps), model.env);
    for (const [number, [subject, text]] of Object.entries(MAILS).entries())
      await imap.deliver(mailFrom({ from: `dana${number}@example.com`, subject, text }));
    await eventually(async () => (await app.call("listDrafts", { status: "pending" })).items).toHaveLength(5);
    // The sixth reply goes by itself.
    await eventually(async () => (await app.call("listDrafts", { status: "sent" })).items).toHaveLength(1);
    const [{ id: flowId }] = (await app.call("listFlows", {})).items;
    await saveDraft({ ...app, flowId }, shop({ ...steps, ...WITH_NO_AGENT }));

    await page.goto(`/flows/${flowId}`);
    await press("Replay");
    await press("Replay past mail");
    await page.getByText("The sender is upset, and no agent can take over, so it needs a person.").waitFor();
    await looksRight("replay-routes");
    await press("Compare the positions");
    await press("Choose: Careful");
    await eventually(async () => (await app.call("getFlow", { id: flowId })).definition.steps.sort.care).toBe(
      "careful",
    );
    await looksRight("replay-care");
    await press("rest");
    await page.getByText("Answered by the flow").waitFor();
    await looksRight("try-decision");
    expect(app.errors).toEqual([]);
  });
});
