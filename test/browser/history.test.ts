import { expect, onTestFinished, test } from "vitest";
import { DAY } from "#platform/base/time.ts";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const QUESTIONS = [
  "Do you offer gift wrapping?",
  "Can you gift wrap a vase?",
  "What does gift wrapping cost?",
  "How do I ask for gift wrapping?",
];
const ANSWER = "We gift wrap any order for free. Tick Gift wrap at the checkout.";

async function fillMailbox(imap) {
  async function ask(name, subject, text, days) {
    const mail = mailFrom({ from: `${name} <${name.toLowerCase()}@example.com>`, subject, text });
    await imap.deliver(mail, { arrivedAt: Date.now() - days * DAY });
    return mail.messageId;
  }
  for (const [at, name] of "Ada Ben Cleo Dev Edith Finn Greta Hugo Ines Jonas Kira Leo".split(" ").entries()) {
    const inReplyTo = await ask(name, "Gift wrapping", QUESTIONS[at % QUESTIONS.length], 40 - at);
    const [to, text] = [`${name.toLowerCase()}@example.com`, `Hello ${name},\n\n${ANSWER}`];
    const reply = mailFrom({ from: OUR_ADDRESS, to, subject: "Re: Gift wrapping", text, inReplyTo });
    await imap.deliver(reply, { folder: "Sent", arrivedAt: Date.now() - (39.5 - at) * DAY });
  }
  await ask("Tom", "Cheap followers", "We sell followers for your shop.", 3);
  await ask("Dana", "Gift wrapping", "Do you offer gift wrapping?", 2);
}

describeInBrowser("From a mailbox's history to its first draft", () => {
  test("set-up imports, and one action drafts the answer that was owed", { timeout: 180_000 }, async () => {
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

    for (const empty of ["/inbox", "/inbox?place=history", "/inbox?place=all&q=gift"]) {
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
    await page.getByText("26 mails imported.").waitFor();
    expect((await call("listDrafts")).total).toBe(0);

    await page.goto("/inbox");
    await page.getByText("2 earlier mails have no answer").waitFor();
    await page.setViewportSize(PHONE);
    await press("Review");
    await page.getByLabel("Choose the mail from Tom").uncheck();
    await looksRight("history");
    await press("Run the flow on 1 mail");
    await page.getByText("1 of 1 chosen").waitFor();
    await press("Dismiss");
    await page.getByLabel("Choose the mail from Tom").waitFor({ state: "detached" });
    await follow("Go to the inbox");
    await page.getByRole("link", { name: /^Dana/ }).click();
    await eventually(async () => (await call("listConversations", { place: "history" })).total).toBe(13);
    expect(smtp.received).toEqual([]);
    expect(errors).toEqual([]);
  });
});
