import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";

describeInBrowser("help with writing, and promises", () => {
  let app = null;
  let page = null;
  let answer = null;
  const text = () => page.getByRole("textbox", { name: "Text of the draft" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const draftsOf = async (name) => (await app.conversationWith(name))?.drafts;
  const promisesOf = async ({ id }) => (await app.call("listConversationPromises", { id })).items;

  async function askFor(choice) {
    await page.locator("button[aria-label='Help with writing']:enabled").waitFor();
    await page.keyboard.press("Control+.");
    await page.getByRole("option", { name: choice }).click();
  }

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    const sorting = app.model.script;
    app.model.script = async (request) =>
      request.system.includes('Put the result in "text"') ? { json: { text: await answer } } : sorting(request);
  });

  test("a model's wording is marked and undone, and never replaces what was typed meanwhile", async () => {
    const ada = await app.receive("Ada", "Guten Tag, die Vase ist leider kaputt und ich möchte ein refund.");
    const [{ text: template }] = ada.drafts;
    await app.open(ada);
    answer = "Hello, the vase is broken and I would like a refund.";
    await button("Translate").click();
    await page.getByRole("region", { name: "Translated by a model" }).getByText(answer).waitFor();

    answer = "Ada wants her money back.";
    await page.keyboard.press("Control+k");
    await page.getByRole("option", { name: "Summarise the thread" }).click();
    await page.getByRole("region", { name: "A model's summary of 1 mail" }).getByText(answer).waitFor();

    answer = "Dear Ada, we will refund 50 EUR within 10 days.";
    await askFor("Make it friendlier");
    await page.getByText('The amount "50 EUR" appears in no source.').waitFor();
    await page
      .getByRole("button", { name: /^Bring it back on/ })
      .filter({ hasText: "Ctrl" })
      .waitFor();
    await text().press("Control+,");
    await page.getByText(/^Comes back on/).waitFor();
    expect(await text().inputValue()).toBe(answer);
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "writing-help");
    await text().press("Control+z");
    await eventually(() => draftsOf("Ada")).toMatchObject([{ text: template, revision: 3 }]);

    const slow = Promise.withResolvers();
    answer = slow.promise;
    const asked = app.model.requests.length;
    await askFor("Make it shorter");
    await eventually(() => app.model.requests.length).toBe(asked + 1);
    await text().fill("My own words");
    slow.resolve("Refunded.");
    await button("Use it").waitFor();
    expect(await text().inputValue()).toBe("My own words");
    await screenshots(page, "writing-help-held");
    await button("Use it").click();
    await eventually(() => draftsOf("Ada")).toMatchObject([{ text: "Refunded.", status: "pending" }]);
  });

  test("a promise is taken up with one key, and kept from its list", async () => {
    const bo = await app.receive("Bo", "A refund, please.");
    const [{ id, revision }] = bo.drafts;
    const draft = await app.call("editDraft", { id, revision, text: "We will refund you within 10 days." });
    await app.open(bo);
    await page.getByRole("button", { name: /^Bring it back on/ }).waitFor();
    await page.keyboard.press("y");
    await page.getByText(/^Comes back on/).waitFor();
    await app.approveAtOnce({ id, revision: draft.revision });
    await eventually(() => draftsOf("Bo")).toMatchObject([{ status: "sent" }]);

    await page.getByRole("link", { name: "Promises" }).click();
    const open = page.getByRole("region", { name: "Open" });
    await open.getByText("We will refund you within 10 days.").waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "promises");
    await open.getByRole("button", { name: "Kept" }).click();
    await page.getByRole("region", { name: "Kept lately" }).getByText("From Bo").waitFor();
  });

  test("the offer follows a reply that is typed and sent at once", async () => {
    const cy = await app.receive("Cy", "A refund, please.");
    await app.open(cy);
    await text().fill("We will refund you within 10 days.");
    await page.keyboard.press("Control+Enter");
    await page
      .locator("[data-sonner-toast]")
      .getByRole("button", { name: /^Bring it back on/ })
      .click();
    await eventually(() => promisesOf(cy)).toMatchObject([{ status: "open", words: "within 10 days" }]);
  });

  test("a promise that was taken up outlasts the reply's translation", async () => {
    const di = await app.receive("Di", "Guten Tag, die Vase ist leider kaputt und ich möchte ein refund.");
    const [{ id, revision }] = di.drafts;
    await app.call("editDraft", { id, revision, text: "We will refund you within 10 days." });
    const { day } = await app.call("setPromise", { id, words: "within 10 days" });
    await app.open(di);
    answer = "Wir erstatten Ihnen das Geld innerhalb von 10 Tagen.";
    await askFor("Translate into their language");
    await eventually(() => draftsOf("Di")).toMatchObject([{ text: answer }]);
    expect(await promisesOf(di)).toMatchObject([{ status: "open", day }]);
  });
});
