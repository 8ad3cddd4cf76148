import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser, WIDE } from "../support/browser.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { OAUTH_CLIENT, startTokenServer } from "../support/token-server.ts";

describeInBrowser("Mailboxes", () => {
  let tokens: Awaited<ReturnType<typeof startTokenServer>>;
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  const press = (name) => browser.page.getByRole("button", { name, exact: true }).click();

  beforeAll(async () => {
    tokens = await startTokenServer();
    browser = await startBrowser({ env: tokens.env });
  });
  afterAll(() => Promise.all([browser.stop(), tokens.stop()]));

  test("sample mail fills the inbox, is marked, and goes with one click", async () => {
    const { page } = browser;
    await page.goto("/setup");
    await press("Try with sample mail");
    await page.getByText("Sample mail. Nothing you approve here is sent.").waitFor();
    await page.goto("/settings/mailboxes");
    await press("Remove sample");
    await page.getByText("No mailbox yet").waitFor();
    expect((await browser.call("listConversations")).total).toBe(0);
  });

  test("the bar that saves a mailbox's settings covers neither the field being changed nor the last one", async () => {
    const { page } = browser;
    await browser.call("addSampleMailbox", { language: "en" });
    const [{ id }] = (await browser.call("listMailboxes")).items;
    const form = page.locator("form", { has: page.getByLabel("Aliases") });
    const bar = form.locator(".sticky");
    for (const viewport of [PHONE, WIDE]) {
      await page.setViewportSize(viewport);
      await page.goto(`/settings/mailboxes/${id}`);
      for (const field of [page.getByLabel("Aliases"), form.getByRole("spinbutton").last()]) {
        await field.evaluate((element) => {
          element.style.scrollMargin = "0";
          element.scrollIntoView({ block: "end" });
          element.style.scrollMargin = "";
        });
        await field.fill("7");
        const { y: barTop } = await bar.boundingBox();
        const { y, height } = await field.boundingBox();
        expect(y + height).toBeLessThanOrEqual(barTop);
        await screenshots(page, "save-bar");
        await press("Discard");
      }
    }
    await browser.call("removeMailbox", { id });
  });

  test.skipIf(lacksDovecot("Living beside another mail program"))(
    "a mailbox connected by OAuth shows drafts in Drafts, and withdraws one when a colleague replies from elsewhere",
    { timeout: 180_000 },
    async ({ onTestFinished }) => {
      const { page } = browser;
      const imap = await startDovecot({ introspection: tokens.introspection });
      const smtp = await startSmtpServer({ password: "unknown to Sortroom", acceptsToken: tokens.accepts });
      onTestFinished(() => Promise.all([imap.stop(), smtp.stop()]));

      await page.goto("/setup");
      await page.getByLabel("E-mail address").fill(OUR_ADDRESS);
      await press("Continue");
      await page.getByLabel("Provider").selectOption("gmail");
      await page.getByLabel("How to sign in").selectOption("oauth");
      await page.getByLabel("Client ID").fill(OAUTH_CLIENT.clientId);
      await page.getByLabel("Client secret").fill(OAUTH_CLIENT.clientSecret);
      await page.getByText("Servers", { exact: true }).click();
      for (const [name, { port }] of [
        ["Incoming mail (IMAP)", imap],
        ["Outgoing mail (SMTP)", smtp],
      ]) {
        const group = page.getByRole("group", { name, exact: true });
        await group.getByLabel("Server").fill("127.0.0.1");
        await group.getByLabel("Encryption").selectOption("starttls");
        await group.getByLabel("Port").fill(String(port));
      }
      // The preset's real servers must never be tried.
      expect(
        await page.getByLabel("Server", { exact: true }).evaluateAll((all) => all.map(({ value }) => value)),
      ).toEqual(["127.0.0.1", "127.0.0.1"]);
      await press("Sign in with Google");
      await press("Continue without a model");
      await page.getByLabel("Show waiting drafts in the Drafts folder").click();
      await press("Continue");
      await page.getByRole("link", { name: "Skip for now" }).click();
      await page.waitForURL("/inbox");

      const mail = mailFrom({ text: "Hello, the lamp came broken." });
      await imap.deliver(mail);
      const row = page.getByRole("link", { name: /^Dana Reed/ });
      await row.click();
      await page.getByLabel("Text of the draft").waitFor();
      await eventually(() => imap.read("Drafts")).toHaveLength(1);

      const reply = {
        from: OUR_ADDRESS,
        to: "dana@example.com",
        inReplyTo: mail.messageId,
        text: "Refunded just now.",
      };
      await imap.deliver(mailFrom(reply), { folder: "Sent" });
      await press("Show the latest");
      await page.getByText("Refunded just now.").waitFor();
      await row.waitFor({ state: "detached" });
      await eventually(() => page.getByRole("button", { name: "Approve", exact: true }).count()).toBe(0);
      await eventually(() => imap.read("Drafts")).toEqual([]);
      expect(smtp.received).toEqual([]);

      await page.goto("/settings/mailboxes");
      await page.getByRole("link", { name: OUR_ADDRESS, exact: true }).click();
      await page.getByLabel("Aliases").fill("Orders <Orders@shop.example>, info@shop.example\n");
      await page.getByLabel("Archive folder").selectOption("Trash");
      expect(await axeFindings(page)).toEqual([]);
      await press("Save");
      await page.getByText("Saved.").waitFor();
      await page.reload();
      expect(await page.getByLabel("Aliases").inputValue()).toBe("orders@shop.example\ninfo@shop.example");
      expect(await page.getByLabel("Archive folder").inputValue()).toBe("Trash");

      tokens.revoke();
      imap.goOffline();
      imap.goOnline();
      await press("Sign in again");
      await press("Sign in with Google");
      await page.getByText("Connected", { exact: true }).waitFor();

      await press("Remove");
      await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
      await page.getByText("No mailbox yet").waitFor();
      expect(browser.errors).toEqual([]);
    },
  );
});
