import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser, WIDE } from "../support/browser.ts";
import { askingAboutOrder, customers, orderAnswer, ordersOf } from "../support/customers.ts";
import { startImapServer } from "../support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const PEOPLE = customers(21);
const FLOW = {
  format: 1,
  name: "Teashop",
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { hours: { keywords: ["open"], next: "hours-reply" } }, otherwise: "agent" },
    "hours-reply": { kind: "reply", template: "Hello {{ sender.name }},\n\nWe are open on weekdays from 9 to 5." },
    agent: { kind: "agent", instructions: "Answer the customer." },
  },
};

describeInBrowser("Moving work down the ladder", () => {
  test("twenty similar agent replies become a branch that needs no agent, and a template earns automatic sending", {
    timeout: 240_000,
  }, async () => {
    const folder = mkdtempSync(join(tmpdir(), "sortroom-flow-"));
    writeFileSync(join(folder, "flow.json"), JSON.stringify(FLOW));
    const [imap, smtp] = [await serverFor(startImapServer), await startSmtpServer()];
    const model = await startModelServer(({ tools, text, schema }) => {
      if (tools.length > 0) return replyingWith(orderAnswer(PEOPLE.find(({ order }) => text.includes(order))));
      const offered = schema.properties.category.enum;
      return sortingInto(
        offered.find((name) => name.includes(text.includes("open?") ? "hours" : "order")) ?? offered.at(-1),
      );
    });
    const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
    const app = await startBrowser({
      env: { ...env, ...model.env, SORTROOM_MODEL_PRICE: "3/15" },
      args: ["--flow", join(folder, "flow.json")],
    });
    onTestFinished(async () => {
      await app.stop();
      await Promise.all([smtp.stop(), model.stop()]);
      rmSync(folder, { recursive: true });
    });
    const { page } = app;
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    const pending = async () => (await app.call("listDrafts", { status: "pending" })).items;
    const agentCalls = () => model.requests.filter(({ tools, critic }) => tools.length > 0 || critic).length;
    async function looksRight(name) {
      expect(await axeFindings(page)).toEqual([]);
      await screenshots(page, name);
      await page.setViewportSize(PHONE);
      await eventually(() => page.locator("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(
        PHONE.width,
      );
      await page.setViewportSize(WIDE);
    }

    const input = JSON.stringify({ name: "orders", addressColumn: "E-mail" });
    await page.request.post("/api/call/saveTable", { params: { input }, data: Buffer.from(ordersOf(PEOPLE)) });
    await eventually(async () => (await fetch(`${app.url}/api/health`)).ok).toBe(true);
    for (const [number, one] of PEOPLE.slice(0, 20).entries())
      await imap.deliver(mailFrom(askingAboutOrder(one, number)));
    for (const { from } of customers(11, 30)) await imap.deliver(mailFrom({ from, text: "When are you open?" }));
    await eventually(pending).toHaveLength(31);
    for (const { id, revision } of await pending()) await app.call("approveDraft", { id, revision });
    await eventually(async () => (await app.call("listDrafts", { status: "sent" })).items).toHaveLength(31);

    await page.goto("/insights");
    await page.getByText("of 31 decisions").waitFor();
    await page.getByRole("slider", { name: "Who or what answered" }).focus();
    await page.keyboard.press("ArrowLeft");
    await press("Who or what answered: Show as a table");
    const byRung = page.getByRole("region", { name: "Who or what answered" });
    const agents = await byRung.locator("tbody td:nth-of-type(4)").allTextContents();
    expect(agents.reduce((sum, count) => sum + Number(count), 0)).toBe(20);
    await looksRight("insights");
    await press("Export CSV");
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "By category" }).click(),
    ]);
    expect(readFileSync(await file.path(), "utf8")).toContain("\nhours,11,");

    await page.getByRole("tab", { name: "Proposals" }).click();
    await press("Look now");
    await page.getByText("20 mails from 20 correspondents").waitFor();
    await page.getByText("Found for 16 of 16 mails").waitFor();
    await page.getByText("Examples").click();
    await page.getByText("exactly the reply that was sent").first().waitFor();
    await looksRight("proposal");
    await press("Accept");
    await page.waitForURL(/\/flows\//);
    await press("Publish");
    await press("Publish", page.getByRole("dialog"));
    await page.getByText("Version 2 is live").waitFor();

    const before = agentCalls();
    await imap.deliver(mailFrom(askingAboutOrder(PEOPLE[20])));
    await eventually(pending).toMatchObject([{ to: PEOPLE[20].address, text: orderAnswer(PEOPLE[20]) }]);
    expect(agentCalls()).toBe(before);

    await page.goto("/insights?tab=earned");
    await page.getByText("41 more clean approvals to go").waitFor();
    await press("Threshold");
    await page.getByLabel("Threshold, in percent").fill("80");
    await page.keyboard.press("Enter");
    await press("Promote");
    await press("Send automatically");
    await page.getByText("Sends itself").waitFor();
    await looksRight("earned");
    expect(app.errors).toEqual([]);
  });
});
