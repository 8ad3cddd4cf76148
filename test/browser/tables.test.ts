import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { startWebServer } from "../support/web-server.ts";
import { workbook } from "../support/workbook.ts";

describeInBrowser("tables and web requests", () => {
  test("a shop owner uploads a Czech Excel export, then has stock refreshed from their own server", async () => {
    let stock = { body: "Product,In stock\nBlue mug,12\n" };
    const shop = await startWebServer(({ headers }) =>
      headers.authorization === "Bearer t0ken" ? stock : { status: 401 },
    );
    const { page, call, errors, stop } = await startBrowser();
    onTestFinished(stop);
    const button = (name) => page.getByRole("button", { name, exact: true });
    const check = async (name) => {
      expect(await axeFindings(page)).toEqual([]);
      if (process.env.SCREENSHOTS) await screenshots(page, name);
    };

    await page.goto("/tables");
    await button("Add a table").click();
    const sheets = {
      March: [
        ["Order", "Status"],
        [1, "sent"],
      ],
      April: [
        ["Order", "Status"],
        [2, "packed"],
      ],
    };
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "orders.xlsx", mimeType: "application/zip", buffer: Buffer.from(workbook(sheets)) });
    await page.getByLabel("Sheet", { exact: true }).selectOption("April");
    await page.getByRole("cell", { name: "packed" }).waitFor();
    const csv =
      "Objedn\xe1vky\r\n\xc8\xedslo;E-mail;Stav;Cena\r\n2026001;dana@example.com;odesl\xe1no;1 299,90\r\n2026002;;p\xf8ijato;250\r\n";
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "orders.csv", mimeType: "text/csv", buffer: Buffer.from(csv, "latin1") });
    await page.getByText("This file is not in UTF-8").waitFor();
    await page.getByLabel("Encoding").selectOption("windows-1250");
    await page.getByRole("cell", { name: "přijato" }).waitFor();
    await check("table-preview");
    await button("Save 2 rows").click();
    await page.getByText("1 row names no address").waitFor();

    await page.goto("/settings/http");
    await page.getByLabel("Host", { exact: true }).fill(shop.url);
    await button("Allow").click();
    await button(`Remove ${shop.host}`).waitFor();
    await button("Add a secret").click();
    const dialog = page.getByRole("dialog");
    for (const [label, value] of Object.entries({ Name: "shop", Host: shop.host, Secret: "t0ken" }))
      await dialog.getByLabel(label, { exact: true }).fill(value);
    await check("secret");
    await page.keyboard.press("Enter");
    await dialog.waitFor({ state: "hidden" });
    await button("Replace shop").waitFor();
    await check("http");

    await page.goto("/tables");
    await button("Add a table").click();
    await page.getByRole("tab", { name: "A web address" }).click();
    await page.getByLabel("Address of the CSV or Excel file").fill(`${shop.url}/stock.csv`);
    await dialog.getByLabel("Secret").selectOption("shop");
    await button("Load").click();
    await dialog.getByLabel("Name").fill("stock");
    await dialog.getByLabel("Who may learn a row").selectOption({ label: "Anyone who writes in" });
    await button("Save 1 row").click();
    await button("Actions for stock").click();
    stock = { status: 500 };
    await page.getByRole("menuitem", { name: "Refresh now" }).click();
    await page.getByText("are still in use").waitFor();
    await check("tables");

    expect((await call("listTables")).items).toMatchObject([
      { name: "orders", addressColumn: "e_mail", rowCount: 2 },
      { name: "stock", addressColumn: null, rowCount: 1 },
    ]);
    expect(errors).toEqual([]);
  }, 240_000);
});
