import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, startBrowser } from "../support/browser.ts";

describeInBrowser("Decisions", () => {
  test("a topic is switched by keyboard, and the way out of a refusal opens its Sort step", async () => {
    const app = await startBrowser();
    onTestFinished(app.stop);
    const { page } = app;
    await app.call("addSampleMailbox", { language: "en" });
    const [{ id, topics }] = (await app.call("listDecisions")).flows;
    const { category } = topics.find(({ route, obstacles }) => route === "workflow" && !obstacles.workflow);
    await page.goto("/decisions");
    const row = page.getByRole("listitem", { name: category, exact: true });
    const choice = (name) => row.getByRole("button", { name, exact: true });

    await choice(category).press("Enter");
    await row.getByText("Why the workflow was not enough").waitFor();
    await choice("Person").press("Enter");
    await page.getByRole("dialog").getByRole("button", { name: "Switch and publish" }).press("Enter");
    await row.getByRole("button", { name: "Person", pressed: true }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    expect((await app.call("getFlow", { id })).published.number).toBe(2);

    await choice("Agent").press("Enter");
    await page.getByRole("dialog").getByText("a person would get this mail").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: /^Otherwise leads/ }).click();
    const answeredBy = page.getByRole("group", { name: category, exact: true }).getByLabel("Answered by");
    expect(await answeredBy.inputValue()).toBe("person");
    expect(app.errors).toEqual([]);
  });
});
