import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { startImapServer } from "../support/imap-server.ts";
import { INVOICE, mailWith } from "../support/invoices.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

describeInBrowser("dates and amounts", () => {
  let [app, imap, smtp] = [null, null, null];
  beforeAll(async () => {
    [imap, smtp] = await Promise.all([startImapServer(), startSmtpServer()]);
    const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
    app = await startBrowser({ env: { ...env, TZ: "Europe/Prague" } });
  });
  afterAll(() => app.stop().then(smtp.stop).then(imap.stop));

  test("hours get a break, a region's holidays and closed days", async () => {
    const { page } = app;
    const [{ id }] = (await app.call("listMailboxes")).items;
    await page.goto(`/settings/mailboxes/${id}`);
    const day = (name) => page.getByRole("group", { name, exact: true });
    const country = page.getByLabel("Closed on public holidays");
    await eventually(() => country.locator("option:checked").textContent()).toBe("Czechia, by the time zone");
    await day("Monday").getByRole("button", { name: "Add a break" }).click();
    await day("Saturday").getByRole("checkbox").check();
    await day("Saturday").getByLabel("To", { exact: true }).fill("12:00");
    await country.selectOption({ label: "Germany" });
    await page.getByLabel("Region", { exact: true }).selectOption("DE-BY");
    await page.getByRole("button", { name: "Add closed days" }).click();
    await page.getByLabel("First day").fill("2026-03-23");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "hours");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await eventually(async () => (await app.call("getMailbox", { id })).settings.businessHours).toMatchObject({
      days: [1, 2, 3, 4, 5, 6],
      byDay: { 1: [{ to: "12:00" }, { from: "13:00" }], 6: [{ from: "09:00", to: "12:00" }] },
      holidays: "DE-BY",
      closed: [{ from: "2026-03-23", to: "2026-03-23" }],
    });
  });

  test("a flow built from nothing sends an invoice's amount and file to the accountant", async () => {
    const { page } = app;
    const { add, button, field, panel } = editorOn(page);
    async function insert(label, name, text) {
      await button(`Insert a value into ${label}`).click();
      await page.getByRole("menuitem", { name, exact: true }).click();
      await eventually(() => field(label).inputValue()).toContain(text);
    }
    await page.goto("/flows");
    await button("New flow").click();
    await page.getByLabel("Name", { exact: true }).fill("Invoices");
    await page.getByRole("radio", { name: "An empty canvas" }).check();
    await button("Create").click();

    await add("at the start", "Find in the mail");
    await field("Look in").selectOption({ label: "PDF and text attachments" });
    await field("Value name").fill("amount");
    await field("Kind").selectOption({ label: "Amount to pay" });
    await button("Add value").click();
    await field("Value name").nth(1).fill("due");
    await field("Kind").nth(1).selectOption({ label: "Due date" });
    await field("Ask the model if patterns fail").click();
    await screenshots(page, "extract");

    await add("after Find in the mail: Found", "If");
    await field("When").selectOption({ label: "due" });
    await eventually(() => field("Test").inputValue()).toBe("within-last-days");
    expect(await field("Value").count()).toBe(0);
    await field("Test").selectOption({ label: "is after" });
    await field("Compared with").fill("14 days ago");
    await panel.getByText(/"14 days ago" is not clearly one/).waitFor();
    await screenshots(page, "condition");
    await field("Test").selectOption({ label: "is more than … days ago" });
    await field("Days").fill("14");
    await field("Name").fill("Overdue");

    await add("after If: Overdue", "Calculate");
    await insert("From the date", "due", "{{ due }}");
    await field("Working days").fill("2");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "compute");

    await add("after Calculate", "Forward");
    await field("To").fill("books@accountant.example");
    await field("Send").selectOption({ label: "Automatically" });
    await field("Note above the mail").fill("Please pay this by the date of ");
    await insert("Note above the mail", "deadline", "{{ deadline | long_date }}");
    await field("Note above the mail").pressSequentially(": ");
    await insert("Note above the mail", "amount", "{{ amount | money }}");
    await screenshots(page, "note");
    await button("Write it as").click();
    await page.getByRole("menuitem", { name: "A number" }).click();
    await eventually(() => field("Note above the mail").inputValue()).toContain("{{ amount | number }}");

    await button("Publish").click();
    await page.getByRole("checkbox", { name: OUR_ADDRESS }).check();
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await page.getByText("Version 1 is live").waitFor();

    await eventually(async () => (await page.request.get("/api/health")).status()).toBe(200);
    await imap.deliver(await mailWith([{ filename: "faktura.pdf", content: INVOICE }]));
    await eventually(() => smtp.received).toMatchObject([
      {
        to: "books@accountant.example",
        text: expect.stringMatching(/^Please pay this by the date of 26 March 2026: 12,100/),
        attachments: [{ filename: "faktura.pdf" }],
      },
    ]);
    expect(app.errors).toEqual([]);
  });
});
