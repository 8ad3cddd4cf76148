import { expect, onTestFinished, test } from "vitest";
import { flowOf } from "../support/app.ts";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { DEAD_PORT } from "../support/dead-port.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { ORDERS } from "../support/tables.ts";

describeInBrowser("sharing between mailboxes", () => {
  test("nothing is asked with one mailbox, and a second gets only what is shared with it", async () => {
    const servers = {
      SORTROOM_IMAP_URL: `imap://a:b@127.0.0.1:${DEAD_PORT}`,
      SORTROOM_SMTP_URL: `smtp://a:b@127.0.0.1:${DEAD_PORT}`,
    };
    const { page, call, errors, stop } = await startBrowser({ env: { SORTROOM_ADDRESS: OUR_ADDRESS, ...servers } });
    onTestFinished(stop);
    const button = (name) => page.getByRole("button", { name, exact: true });
    const dialog = page.getByRole("dialog");
    const choose = (name, text) =>
      page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    const check = async (name) => {
      expect(await axeFindings(page)).toEqual([]);
      if (process.env.SCREENSHOTS) await screenshots(page, name);
    };

    await page.goto("/tables");
    await button("Add a table").click();
    await choose("orders.csv", ORDERS);
    await button("Save 3 rows").waitFor();
    expect(await dialog.getByRole("checkbox").count()).toBe(0);
    await button("Save 3 rows").click();
    await dialog.waitFor({ state: "hidden" });

    const { id: sample } = await call("addSampleMailbox", { language: "en" });
    const { id, revision } = await call("createFlow", {
      definition: flowOf({ look: { kind: "lookup", table: "orders" } }),
    });
    await call("publishFlow", { id, revision });
    const { items: mailboxes } = await call("listMailboxes");
    const [real, { address }] = [
      mailboxes.find((one) => one.id !== sample),
      mailboxes.find((one) => one.id === sample),
    ];
    await call("setMailboxFlow", { id: real.id, flow: { id } });
    await page.reload();
    await button(OUR_ADDRESS).click();
    await dialog.getByLabel(OUR_ADDRESS).uncheck();
    await dialog.getByLabel(address).check();
    await button("Save").click();
    await dialog.getByText('This would break the published flow "Test" (look).').waitFor();
    await check("sharing-refused");
    await dialog.getByLabel("All mailboxes, later ones too").check();
    await button("Save").click();
    await button("All mailboxes").waitFor();
    await check("sharing-tables");

    await page.goto("/knowledge");
    await button("New note").click();
    await dialog.getByLabel(OUR_ADDRESS).waitFor();
    await check("sharing-note");
    await button("Cancel").click();
    await choose("returns.txt", "Tea can be returned unopened.");
    await dialog.getByLabel(address).check();
    await button("Save").click();
    await page.getByText(`${OUR_ADDRESS}, ${address}`).waitFor();
    await check("sharing-knowledge");

    await call("saveSecret", { name: "erp", host: "erp.example", value: "key" });
    await page.goto("/settings/http");
    await button(OUR_ADDRESS).click();
    await dialog.getByLabel(address).check();
    await button("Save").click();
    await button(`${OUR_ADDRESS}, ${address}`).waitFor();
    await check("sharing-secret");
    expect(errors).toEqual([]);
  });
});
