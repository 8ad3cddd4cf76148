import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const TITLE = "composing a flow";
const ORDERS = `Order;E-mail;Status
10041;dana@example.com;delivered
10042;dana@example.com;on its way
10043;omar@example.org;being packed
`;
const OMAR = "Omar Haddad <omar@example.org>";

describeInBrowser(TITLE, () => {
  test.skipIf(lacksDovecot(TITLE))(
    "an order-status flow is built from nothing, replayed and published, and answers with the right row",
    { timeout: 180_000 },
    async () => {
      const imap = await serverFor(startDovecot);
      const smtp = await startSmtpServer();
      await imap.deliver(mailFrom({ subject: "Opening hours", text: "Are you open on Sunday?" }), {
        arrivedAt: new Date(Date.now() - 2e8),
      });
      await imap.deliver(mailFrom({ from: OMAR, subject: "My parcel", text: "Where is my order 10043?" }), {
        arrivedAt: new Date(Date.now() - 1e8),
      });
      const app = await startBrowser({
        env: { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url },
      });
      onTestFinished(() => app.stop().then(smtp.stop));
      const { page } = app;
      const { add, button, card, field, panel } = editorOn(page);
      const input = JSON.stringify({ name: "orders", addressColumn: "E-mail" });
      const table = await page.request.post("/api/call/saveTable", { params: { input }, data: Buffer.from(ORDERS) });
      expect(await table.json()).toMatchObject({ name: "orders" });

      await page.goto("/flows");
      await button("New flow").click();
      await page.getByLabel("Name", { exact: true }).fill("Order status");
      await page.getByRole("radio", { name: "An empty canvas" }).check();
      await button("Create").click();

      await button("Replay").click();
      await button("Import").click();
      await panel.getByText("2 mails imported.").waitFor();

      await add("at the start", "Sort");
      await field("Category name").fill("order status");
      await field("Keywords").fill("order, parcel");
      await page.keyboard.press("Enter");
      await add("after Sort: order status", "Find in the mail");
      await add("after Find in the mail: Found", "Look up");
      await field("Table").selectOption("orders");
      await field("Find the row whose column").selectOption({ label: "Order" });
      await card("Look up").getByText("Fill in “Equals”.").waitFor();
      await field("Equals").selectOption({ label: "order number" });
      await add("after Look up: Found", "Reply from a template");
      await field("Reply").fill("Your order is ");
      await button("Insert a value into Reply").click();
      await page.getByRole("menuitem", { name: "order › Status" }).click();
      await eventually(() => field("Reply").inputValue()).toContain("order.status");
      await page.keyboard.type(".");
      await panel.getByRole("region", { name: "Preview" }).getByText("Your order is being packed.").waitFor();
      expect(await axeFindings(page)).toEqual([]);

      await button("Replay").click();
      await button("Replay past mail").click();
      await panel.getByText("2 mails replayed").waitFor();
      expect(await panel.getByRole("row", { name: "A draft waits for approval" }).innerText()).toMatch(/\s1$/);
      expect(await axeFindings(page)).toEqual([]);

      await button("Try it").click();
      await panel.getByRole("button", { name: "My parcel" }).click();
      await panel.getByText("Your order is being packed.").waitFor();
      await eventually(() => page.locator("[data-light=lit]").count()).toBe(4);
      expect(await axeFindings(page)).toEqual([]);
      expect((await app.call("listDrafts")).items).toEqual([]);

      await button("Publish").click();
      await page.getByRole("checkbox", { name: OUR_ADDRESS }).check();
      await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
      await page.getByText("Version 1 is live").waitFor();

      await imap.deliver(mailFrom({ subject: "Hello", text: "Where is my order 10042?" }));
      await eventually(async () => (await app.call("listDrafts")).items).toMatchObject([
        { to: "dana@example.com", status: "pending", text: "Your order is on its way." },
      ]);

      const [{ runId }] = (await app.call("listDrafts")).items;
      await page.goto(`${page.url()}?run=${runId}`);
      await panel.getByText("Your order is on its way.").waitFor();
      await button("Back to the draft").click();
      await card("Look up").getByText("1 mail").waitFor();

      expect(smtp.received).toEqual([]);
      expect(app.errors).toEqual([]);
    },
  );
});
