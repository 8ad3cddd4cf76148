import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { startImapServer } from "../support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { connectAnother, eventually } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

describeInBrowser("A mailbox's state", () => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  let imap: Awaited<ReturnType<typeof startImapServer>>;
  let smtp: Awaited<ReturnType<typeof startSmtpServer>>;
  let id: string;
  const press = (name) => browser.page.getByRole("button", { name, exact: true }).click();

  beforeAll(async () => {
    [browser, imap, smtp] = await Promise.all([startBrowser(), startImapServer(), startSmtpServer()]);
    id = await connectAnother({ call: browser.call, smtp }, imap, OUR_ADDRESS);
  });
  afterAll(() => Promise.all([browser.stop(), imap.stop(), smtp.stop()]));

  test("set-up tells a Microsoft mailbox what to switch on", async () => {
    const { page } = browser;
    await page.goto("/setup?add");
    await page.getByLabel("E-mail address").fill("o'neil@shop.example");
    await press("Continue");
    await page.getByLabel("Provider").selectOption("microsoft");
    const command = page.getByText("Set-Mailbox 'o''neil@shop.example' ` -MessageCopyForSentAsEnabled $true");
    await command.scrollIntoViewIfNeeded();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "setup-microsoft");
  });

  test("the receiving server is offered with its evidence, and saved", async () => {
    const { page } = browser;
    const headers = { "Authentication-Results": "mx.host.example; dmarc=pass header.from=example.com" };
    for (const name of ["ada", "ben", "cyril"]) await imap.deliver(mailFrom({ from: `${name}@example.com`, headers }));
    await eventually(async () => (await browser.call("listConversations")).total).toBe(3);
    await page.goto(`/settings/mailboxes/${id}`);
    await page.getByText("3 of your last 3 mails, from 3 senders; 3 passed").scrollIntoViewIfNeeded();
    await screenshots(page, "verified-senders");
    await press("Use this name");
    await page.getByLabel("All mail per day").fill("300");
    await screenshots(page, "sending-limits");
    await press("Save");
    await page.getByText("Saved.").waitFor();
    const { settings } = await browser.call("getMailbox", { id });
    expect(settings).toMatchObject({ authservId: "mx.host.example", sendsPerDay: 300 });
  });

  test("a refused SMTP password takes the place of Connected, until it works again", async () => {
    const { page } = browser;
    await page.goto(`/settings/mailboxes/${id}`);
    await page.getByText("Connected", { exact: true }).waitFor();
    smtp.password = "changed";
    await browser.call("updateMailbox", { id, settings: { senderName: "Shop" } });
    await page.getByText("Cannot send", { exact: true }).waitFor();
    await page.getByRole("button", { name: "Sign in again" }).waitFor();
    await screenshots(page, "cannot-send");
    smtp.password = undefined;
    await page.getByText("Connected", { exact: true }).waitFor();
  });

  test("an e-mail channel that cannot tell of an outage offers one that can", async () => {
    const { page } = browser;
    await browser.call("saveNoticeChannel", { format: "email", target: "alena@example.net" });
    await page.goto("/settings/notices");
    const warning = page.getByRole("main").getByText("If your only mailbox is down");
    await warning.waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "notice-warning");
    await press("Add one for outages");
    await page.getByLabel("Topic URL").fill(`http://127.0.0.1:${imap.port}/topic`);
    await press("Save");
    await warning.waitFor({ state: "detached" });
    expect((await browser.call("listNoticeChannels")).items[1]).toMatchObject({ format: "ntfy", events: ["sync"] });
    expect(browser.errors).toEqual([]);
  });
});
