import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

describeInBrowser("Knowledge and voice from sent mail", () => {
  test("empty knowledge leads to answers and a style, both accepted on a phone", { timeout: 120_000 }, async () => {
    const [imap, smtp] = await Promise.all([serverFor(), startSmtpServer()]);
    const { asked, sent } = mailsOf(exchangesOn({ hours: SHOP.hours }, 12));
    for (const mail of asked) await imap.deliver(mail, { arrivedAt: Date.now() - 2e8 });
    for (const mail of sent) await imap.deliver(mail, { folder: "Sent", arrivedAt: Date.now() - 1e8 });
    const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
    const { page, call, errors, stop } = await startBrowser({ env });
    onTestFinished(() => stop().then(smtp.stop));
    const press = (name) => page.getByRole("button", { name, exact: true }).click();

    await page.goto("/knowledge");
    await page.getByRole("link", { name: "Find answers in sent mail" }).click();
    await press("Import");
    await press("Find answers in sent mail");
    await page.getByText("1 answer waits for your review").waitFor();
    expect(await page.getByLabel("Signature").inputValue()).toBe("The Teashop team");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "history-sent");

    await page.setViewportSize(PHONE);
    await page.getByLabel("Style note").fill("Be brief.");
    await press("Use this style and signature");
    await page.getByText("The agent writes in your style").waitFor();
    await page.getByRole("link", { name: "Review the answers" }).click();
    await page.getByText("Sortroom proposes a new note").waitFor();
    await screenshots(page, "knowledge-from-sent");
    await press("Accept");
    await page.getByText("Sortroom proposes a new note").waitFor({ state: "detached" });
    expect((await call("listKnowledge")).total).toBe(1);
    expect(errors).toEqual([]);
  });
});
