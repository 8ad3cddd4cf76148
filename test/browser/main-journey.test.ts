import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, startBrowser, WIDE } from "../support/browser.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom } from "../support/mail.ts";
import { MAILBOX } from "../support/mail-account.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { passingTheProbe, replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { ADMINISTRATOR } from "../support/server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const ENGLISH = {
  browser: { locale: "en-GB", viewport: WIDE },
  account: ["Your name", "E-mail address", "Password", "Create account"],
  servers: ["Incoming mail (IMAP)", "Outgoing mail (SMTP)", "Server", "Port", "Encryption"],
  connect: "Test and connect",
  refused: "refused the user name or password",
  next: "Continue",
  model: ["Another server", "Server address", "Model name", "Test and continue"],
  starter: "Shop support",
  skip: "Skip for now",
  draft: "Text of the draft",
  approve: "Approve",
  complaint: {
    subject: "My teapot",
    text: "Hello, the teapot that you sent me arrived broken. What can we do about it?",
  },
  category: "complaint",
  template: "We are sorry to hear that",
  addition: "A new one leaves today.",
  question: { subject: "Induction", text: "Hello, does your cast iron pan work on an induction hob?" },
  answer: "Hello, yes, cast iron works on induction.",
};

const CZECH = {
  browser: { locale: "cs-CZ", viewport: PHONE, hasTouch: true },
  account: ["Vaše jméno", "E-mailová adresa", "Heslo", "Vytvořit účet"],
  servers: ["Příchozí pošta (IMAP)", "Odchozí pošta (SMTP)", "Server", "Port", "Šifrování"],
  connect: "Otestovat a připojit",
  refused: "odmítl jméno nebo heslo",
  next: "Pokračovat",
  model: ["Jiný server", "Adresa serveru", "Název modelu", "Vyzkoušet a pokračovat"],
  starter: "Podpora e-shopu",
  skip: "Zatím přeskočit",
  draft: "Text konceptu",
  approve: "Schválit",
  complaint: { subject: "Konvice", text: "Dobrý den, konvice mi přišla rozbitá. Co s tím můžeme udělat?" },
  category: "reklamace",
  template: "to nás mrzí",
  addition: "Novou vám pošleme ještě dnes.",
  question: { subject: "Indukce", text: "Dobrý den, funguje vaše litinová pánev na indukční desce?" },
  answer: "Dobrý den, ano, litina na indukci funguje.",
};

describeInBrowser("From the first start to two delivered replies", () => {
  test.skipIf(lacksDovecot("The main journey")).each([
    ["in English, on a wide screen", ENGLISH],
    ["in Czech, on a phone", CZECH],
  ])("%s", { timeout: 180_000 }, async (_title, words) => {
    const imap = await serverFor(startDovecot);
    const smtp = await startSmtpServer({ password: MAILBOX.password });
    const model = await startModelServer((request) => {
      if (request.tools.includes("propose_reply")) return replyingWith(words.answer);
      const categories = request.schema?.properties?.category?.enum;
      if (!categories) return passingTheProbe(request);
      return sortingInto(request.user.includes(words.complaint.text) ? words.category : categories.at(-1));
    });
    const { page, link, errors, stop } = await startBrowser({ signIn: false, ...words.browser });
    onTestFinished(() => stop().then(() => Promise.all([smtp.stop(), model.stop()])));
    const field = (label, within = page) => within.getByLabel(label, { exact: true });
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    async function looksRight() {
      expect(await axeFindings(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        words.browser.viewport.width,
      );
    }
    await imap.deliver(mailFrom({ from: "earlier@example.com", ...words.complaint }));

    const [name, address, password, create] = words.account;
    await page.goto(link);
    await field(name).fill(ADMINISTRATOR.name);
    await field(address).fill(ADMINISTRATOR.email);
    await field(password).fill(ADMINISTRATOR.password);
    await press(create);

    await page.waitForURL("/setup");
    await field(address).fill(MAILBOX.address);
    await press(words.next);
    const [incoming, outgoing, host, port, encryption] = words.servers;
    for (const [legend, server] of [
      [incoming, imap],
      [outgoing, smtp],
    ]) {
      const group = page.getByRole("group", { name: legend, exact: true });
      await field(host, group).fill("127.0.0.1");
      await field(encryption, group).selectOption("starttls");
      await field(port, group).fill(String(server.port));
    }
    await field(password).fill("not this one");
    await press(words.connect);
    await page.getByText(words.refused).waitFor();
    await looksRight();
    await field(password).fill(MAILBOX.password);
    await press(words.connect);

    const [provider, url, modelName, testAndContinue] = words.model;
    await page.getByRole("radio", { name: provider }).check();
    await field(url).fill(model.url);
    await field(modelName).fill("scripted");
    await looksRight();
    await press(testAndContinue);

    await page.getByRole("radio", { name: words.starter, checked: true }).waitFor();
    await looksRight();
    await press(words.next);
    await page.getByRole("link", { name: words.skip }).click();

    await page.waitForURL("/inbox");
    const complaint = mailFrom({ from: "Dana <dana@example.com>", ...words.complaint });
    const question = mailFrom({ from: "Tom <tom@example.com>", ...words.question });
    await imap.deliver(complaint);
    await imap.deliver(question);
    await page.getByRole("link", { name: /^Tom/ }).waitFor();
    await page.getByRole("link", { name: /^Dana/ }).click();
    const draft = field(words.draft);
    await eventually(() => draft.inputValue()).toContain(words.template);
    await draft.fill(`${await draft.inputValue()}\n\n${words.addition}`);
    await looksRight();
    await press(words.approve);
    await eventually(() => draft.inputValue()).toBe(words.answer);
    expect(smtp.received.map(({ to }) => to)).not.toContain("tom@example.com");
    await press(words.approve);

    // Replies to two people leave in no promised order.
    await eventually(() => smtp.received.toSorted((one, other) => one.to.localeCompare(other.to))).toMatchObject([
      {
        to: "dana@example.com",
        inReplyTo: complaint.messageId,
        references: complaint.messageId,
        text: expect.stringContaining(words.addition),
      },
      {
        to: "tom@example.com",
        inReplyTo: question.messageId,
        references: question.messageId,
        text: expect.stringContaining(words.answer),
      },
    ]);
    await eventually(async () => (await imap.read("Sent")).map(({ text }) => text.trim()).sort()).toEqual(
      smtp.received.map(({ source }) => String(source).trim()).sort(),
    );
    expect(errors).toEqual([]);
  });
});
