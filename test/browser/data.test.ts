import { copyFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser, WIDE } from "../support/browser.ts";
import { damageTable } from "../support/damage.ts";
import { scratchFolder } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";

async function check(page, name) {
  expect(await axeFindings(page)).toEqual([]);
  if (process.env.SCREENSHOTS) await screenshots(page, name);
}

describeInBrowser("the data page", () => {
  test.each([
    ["en-GB", "E-mail address", "Erase", "Nothing is stored about", "What remains"],
    ["cs-CZ", "E-mailová adresa", "Vymazat", "není nic uloženo", "Co zůstává"],
  ])(
    "an erasure says what remains, and a mistyped address is refused (%s)",
    async (locale, field, verb, nothing, remains) => {
      const { page, call, errors, stop } = await startBrowser({ locale, viewport: locale === "cs-CZ" ? PHONE : WIDE });
      onTestFinished(stop);
      await call("addSampleMailbox", { language: "en" });
      const { id, address } = (await call("listConversations", { place: "approval" })).items[0];
      await call("setSenderRule", { id, noModel: true });
      await call("saveSnippet", { name: "Wholesale contact", text: `Ask ${address}.` });
      const { folder, backups } = await call("makeBackup");
      copyFileSync(join(folder, backups[0].name), join(folder, "by-hand.backup"));
      await page.goto("/settings/data");
      async function erase(typed) {
        await page.getByLabel(field).fill(typed);
        await page.getByRole("button", { name: verb, exact: true }).click();
        await page.getByRole("alertdialog").or(page.getByRole("dialog")).getByRole("button", { name: verb }).click();
        await page.getByRole("dialog").waitFor({ state: "detached" });
      }

      await erase(`x${address}`);
      await page.getByText(nothing).waitFor();
      await erase(address);
      const list = page.locator("section", { has: page.getByRole("heading", { name: remains }) }).last();
      await list.getByText("Wholesale contact").waitFor();
      await list.getByText("by-hand.backup").waitFor();
      await check(page, `erased-${locale}`);
      expect(errors).toEqual([]);
    },
  );

  test("damage in a large database is shown on every page", async () => {
    const data = scratchFolder();
    await (await startServer({ data })).stop();
    const file = join(data, "sortroom.db");
    new Database(file).exec("create table padding as select zeroblob(20e6)").close();
    damageTable(file, "skills");
    const { page, stop } = await startBrowser({ data });
    onTestFinished(stop);
    await page.goto("/flows");
    await page.getByRole("alert").getByText("The database is damaged.").waitFor();
    await check(page, "damaged");
    expect((await page.request.get("/api/health")).status()).toBe(503);
  });
});
