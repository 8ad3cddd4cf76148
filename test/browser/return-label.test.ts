import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { startLabelShop } from "../support/label-shop.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const TITLE = "talking to a shop";

describeInBrowser(TITLE, () => {
  test.skipIf(lacksDovecot(TITLE))(
    "a return label is built from tests with no JSON, and a person says what became of an unclear one",
    { timeout: 180_000 },
    async () => {
      const [imap, smtp] = [await serverFor(startDovecot), await startSmtpServer()];
      const shop = await startLabelShop((_label, count) => (count === 2 ? { status: 500 } : undefined));
      const mailbox = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
      const app = await startBrowser({ env: { ...mailbox, SORTROOM_ALLOWED_HOSTS: shop.host } });
      onTestFinished(() => app.stop().then(smtp.stop));
      const { page } = app;
      const { add, button, field } = editorOn(page);
      const dialog = page.getByRole("dialog");

      async function insert(into, value) {
        const before = await field(into).last().inputValue();
        await button(`Insert a value into ${into}`).click();
        await page.getByRole("menuitem", { name: value }).click();
        await eventually(() => field(into).last().inputValue()).not.toBe(before);
      }
      async function send(name, value) {
        await button("Add field").click();
        await field("Field name").fill(name);
        await page.keyboard.press("Enter");
        await insert(name, value);
      }

      await page.goto("/flows");
      await button("New flow").click();
      await page.getByLabel("Name", { exact: true }).fill("Returns");
      await page.getByRole("radio", { name: "An empty canvas" }).check();
      await button("Create").click();
      await add("at the start", "Find in the mail");

      await add("after Find in the mail: Found", "Look up");
      await field("Look in").selectOption("http");
      await field("Web address").fill(`${shop.url}/orders`);
      await field("Ask with").selectOption("POST");
      await send("number", "order number");
      await button("Send a test").click();
      await dialog.getByLabel("order number").fill("10043");
      await button("Send").click();
      await dialog.getByRole("row", { name: "createdAt Date" }).waitFor();
      expect(await axeFindings(page)).toEqual([]);
      await screenshots(page, "test-answer");
      await button("Use these fields").click();
      await field("Tell the newest by").selectOption("createdAt");
      await screenshots(page, "look-up");

      await add("after Look up: Found", "Call a webhook");
      await field("Web address").fill(`${shop.url}/labels`);
      await field("Send").selectOption("automatic");
      await send("order", "order › id");
      await button("Send a test").click();
      await dialog.getByLabel("order › id").fill("73");
      await dialog.getByText('"order": 73').waitFor();
      expect(await button("Send").isDisabled()).toBe(true);
      await dialog.getByRole("checkbox").check();
      await screenshots(page, "test-confirm");
      await button("Send").click();
      await button("Use these fields").click();
      await screenshots(page, "webhook");

      await add("after Call a webhook", "Reply from a template");
      await field("Reply").fill("Your label: ");
      await insert("Reply", "label › url");
      await button("Add file").click();
      await field("Take it from").selectOption({ label: "label › pdf" });
      await field("Send").selectOption("automatic");
      await screenshots(page, "reply");

      await button("Publish").click();
      await page.getByRole("checkbox", { name: OUR_ADDRESS }).check();
      await dialog.getByRole("button", { name: "Publish" }).click();
      await page.getByText("Version 1 is live").waitFor();
      const flow = JSON.stringify(await app.call("getFlow", { id: new URL(page.url()).pathname.split("/").at(-1) }));
      expect(flow).toContain('"createdAt":"date"');
      expect(flow).not.toMatch(/omar@|"10043"|R1\.pdf|JVBER/);

      await imap.deliver(mailFrom({ text: "I want to return order 10041." }));
      await eventually(async () => (await app.call("listDrafts")).items).toMatchObject([{ status: "unknown" }]);
      const [{ conversationId }] = (await app.call("listDrafts")).items;
      await page.goto(`/inbox?place=problem&conversation=${conversationId}`);
      await page.getByRole("region", { name: "What is sent" }).getByText('"order": 71').waitFor();
      expect(await axeFindings(page)).toEqual([]);
      await screenshots(page, "unclear");
      await button("It was done").click();
      for (const name of ["url", "pdf"]) await dialog.getByLabel(`label › ${name}`).fill(`${shop.url}/R2.pdf`);
      await screenshots(page, "done");
      const marked = page.waitForResponse(/markDraftSent/);
      await button("Go on").click();
      const url = `${shop.url}/R2.pdf`;
      expect([(await marked).ok(), (await marked).request().postDataJSON().answer]).toEqual([true, { url, pdf: url }]);
      expect([shop.labels().length, app.errors]).toEqual([2, []]);
    },
  );
});
