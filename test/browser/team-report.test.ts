import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, startBrowser } from "../support/browser.ts";

describeInBrowser("The team's report", () => {
  test("on a phone and by keyboard, a reason for handing over leads to its step", async () => {
    const app = await startBrowser({ viewport: PHONE });
    onTestFinished(app.stop);
    const { page } = app;
    await app.call("addSampleMailbox", { language: "en" });
    await page.goto("/insights?tab=team");
    await page.getByRole("button", { name: "See the sample's figures" }).press("Enter");
    const link = page.getByRole("link", { name: /^Open “/ }).first();
    await link.waitFor();
    expect(await axeFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);

    await link.press("Enter");
    await page.waitForURL(/\/flows\/[^?]+\?step=./);
    expect(app.errors).toEqual([]);
  });
});
