import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { startImapServer } from "../support/imap-server.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

describeInBrowser("The audition", () => {
  test("it follows Topics, shows drafts beside the team's answers, and leads to Publish", {
    timeout: 180_000,
  }, async () => {
    const [imap, smtp] = [await serverFor(startImapServer), await startSmtpServer()];
    const { page, call, errors, newPage, stop } = await startBrowser({
      env: { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url },
    });
    onTestFinished(() => stop().then(smtp.stop));
    const [{ id: mailboxId }] = (await call("listMailboxes")).items;
    const data = Buffer.from(mailsOf(exchangesOn(SHOP, 30)).mbox);
    await page.request.post("/api/call/uploadHistory", { params: { input: JSON.stringify({ mailboxId }) }, data });
    const topics = async () => (await call("listTopics")).items.map(({ id }) => ({ id }));
    await eventually(topics).toHaveLength(4);
    await call("acceptTopics", { topics: await topics() });

    await page.goto("/topics");
    await page.getByRole("link", { name: "Audition the flow" }).click();
    await page.getByRole("button", { name: "Run the audition" }).click();
    await page.getByText("Estimate for all 120 answered mails").waitFor();
    await page.getByLabel("Minutes to write an answer").fill("10");
    await page.getByText("9.5", { exact: true }).first().waitFor();
    await screenshots(page, "audition");
    await page.getByRole("combobox", { name: "Result" }).selectOption("Same answer");
    await eventually(() => page.getByText("Nothing: it would go to a person.").count()).toBe(0);
    await page.getByText("The team sent").nth(2).scrollIntoViewIfNeeded();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "audition-pairs");

    const czech = await newPage({
      locale: "cs-CZ",
      viewport: PHONE,
      storageState: await page.context().storageState(),
    });
    await czech.goto(page.url());
    await czech.getByText("Tým odeslal").first().waitFor();
    expect(await czech.locator("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    await czech.getByRole("region", { name: "Podle cesty" }).scrollIntoViewIfNeeded();
    await screenshots(czech, "audition-czech");

    await page.getByRole("link", { name: "Go on to publish" }).click();
    await page.getByRole("dialog", { name: /Publish/ }).waitFor();
    expect(errors).toEqual([]);
  });
});
