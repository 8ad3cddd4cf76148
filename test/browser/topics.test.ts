import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { startImapServer } from "../support/imap-server.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

describeInBrowser("Topics", () => {
  test("the owner merges, edits and accepts a topic, and lands on it in the editor", { timeout: 180_000 }, async () => {
    const [imap, smtp] = [await serverFor(startImapServer), await startSmtpServer()];
    const app = await startBrowser({
      env: { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url },
    });
    onTestFinished(() => app.stop().then(smtp.stop));
    const { page } = app;
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    const [{ id: mailboxId }] = (await app.call("listMailboxes")).items;
    const data = Buffer.from(mailsOf(exchangesOn(SHOP, 24)).mbox);
    await page.request.post("/api/call/uploadHistory", { params: { input: JSON.stringify({ mailboxId }) }, data });

    await page.goto(`/topics?mailbox=${mailboxId}`);
    await page.getByText("4 topics cover 96 answered mails").waitFor();
    const [hours, parcel] = [/open/, /parcel/].map((name) => page.getByRole("region", { name }));
    await hours.getByText("Examples").click();
    await hours.getByText("The team answered:").first().waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "topics");

    await page.setViewportSize(PHONE);
    await eventually(() => page.locator("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    await press("Merge", parcel);
    await page.getByRole("menuitem", { name: /subscription/ }).click();
    await page.getByText("48 mails from 48 correspondents").waitFor();
    await press("Edit", hours);
    await page.getByLabel("Name", { exact: true }).fill("When we open");
    await screenshots(page, "topic-edit");
    await press("Save");
    await press("Accept", page.getByRole("region", { name: "When we open" }));
    await page.waitForURL(/\/flows\//);
    await page.locator(".react-flow__node.selected", { hasText: "When we open" }).waitFor({ state: "attached" });
    await screenshots(page, "topic-in-editor");
    expect(app.errors).toEqual([]);
  });
});
