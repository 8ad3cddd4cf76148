import { expect, onTestFinished, test } from "vitest";
import { DAY } from "#platform/base/time.ts";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

async function fillMailbox(imap) {
  const { asked, sent } = mailsOf(exchangesOn(SHOP, 24));
  const daysAgo = (days) => ({ arrivedAt: Date.now() - days * DAY });
  for (const mail of asked) await imap.deliver(mail, daysAgo(10));
  for (const mail of sent) await imap.deliver(mail, { folder: "Sent", ...daysAgo(9) });
  await imap.deliver(mailFrom({ from: "Tom <tom@example.net>", text: "We sell followers." }), daysAgo(3));
  await imap.deliver(
    mailFrom({ from: "Dana <dana@example.net>", text: "Hello,\n\nCan I return a teapot?" }),
    daysAgo(2),
  );
}

describeInBrowser("From a mailbox's history to its first draft", () => {
  test("set-up imports, the topics are published, and a template drafts the answer that was owed", {
    timeout: 180_000,
  }, async () => {
    const [imap, smtp] = await Promise.all([serverFor(), startSmtpServer()]);
    await fillMailbox(imap);
    const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
    const { page, call, errors, stop } = await startBrowser({ env });
    onTestFinished(() => stop().then(smtp.stop));
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const follow = (name) => page.getByRole("link", { name, exact: true }).click();
    async function looksRight(name) {
      expect(await axeFindings(page)).toEqual([]);
      await screenshots(page, name);
    }

    for (const empty of ["/inbox", "/inbox?place=history", "/inbox?place=all&q=teapot"]) {
      await page.goto(empty);
      await page.getByRole("link", { name: "Import earlier mail" }).waitFor();
    }
    await page.goto("/setup");
    await press("Continue without a model");
    await page.getByRole("radio", { name: "Shop support", checked: true }).waitFor();
    await press("Continue");
    await page.getByLabel("Period").waitFor();
    await looksRight("setup-history");
    await press("Import earlier mail");
    await page.getByText("194 mails imported.").waitFor();
    expect((await call("listDrafts")).total).toBe(0);

    await page.goto("/inbox");
    await page.getByText("2 earlier mails have no answer").waitFor();
    await press("Review");
    await follow("Review 4 topics");
    await press("Accept all 4");
    await follow("Open it in the editor");
    await page.waitForURL(/\/flows\//);
    await press("Publish");
    await page.getByRole("checkbox", { name: OUR_ADDRESS, checked: true }).waitFor();
    await page.getByRole("dialog").getByRole("button", { name: "Publish", exact: true }).click();
    await page.getByText("4 topics are in the mailbox’s flow.").waitFor();

    await page.setViewportSize(PHONE);
    await page.getByLabel("Choose the mail from Tom").uncheck();
    await looksRight("history");
    await press("Run the flow on 1 mail");
    await page.getByText("1 of 1 chosen").waitFor();
    await press("Dismiss");
    await page.getByLabel("Choose the mail from Tom").waitFor({ state: "detached" });
    await follow("Go to the inbox");
    await page.getByRole("link", { name: /^Dana/ }).click();
    await eventually(() => page.getByLabel("Text of the draft").inputValue()).toContain("30 days");
    expect(smtp.received).toEqual([]);
    expect(errors).toEqual([]);
  });
});
