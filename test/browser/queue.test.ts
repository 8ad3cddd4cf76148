import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, keepToasts, PHONE, screenshots } from "../support/browser.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";

const rows = (page) => page.locator("li > a");
const namesOn = async (page) => (await rows(page).allTextContents()).map((text) => /From (\w+)/.exec(text)?.[1]);
const gone = (locator) => locator.waitFor({ state: "detached" });

describeInBrowser("the queue", () => {
  let app = null;
  let page = null;
  withInbox((started) => {
    [app, page] = [started, started.page];
  });

  test("by keyboard: raise a priority, tag, keep a view, and close all that match with one undo", async () => {
    const { mailboxId } = await app.receive("Ada", "A refund, please.");
    await app.call("updateMailbox", { id: mailboxId, settings: { replyTargets: [{ hours: 8 }] } });
    await app.receive("Bob", "When are you open?");
    const cyril = await app.receive("Cyril", "My refund?");
    await page.goto(`/inbox?place=approval&conversation=${cyril.id}`);
    await eventually(() => namesOn(page)).toEqual(["Ada", "Bob", "Cyril"]);
    await rows(page).first().getByText(/left$/).waitFor();

    await page.getByRole("button", { name: "Approve", exact: true }).waitFor();
    await page.keyboard.press("p");
    await page.getByRole("combobox", { name: "Priority" }).press("2");
    await eventually(() => namesOn(page)).toEqual(["Cyril", "Ada", "Bob"]);
    await page.keyboard.press("t");
    await page.getByRole("combobox", { name: "Pick a tag" }).fill("vip");
    await page.getByRole("option", { name: "New tag “vip”", selected: true }).waitFor();
    await page.keyboard.press("Enter");
    await rows(page).first().getByText("vip").waitFor();
    await screenshots(page, "queue");

    await page.keyboard.press("Shift+V");
    await page.getByRole("status").getByText("3 selected").waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "queue-selection");
    await app.receive("Dana", "A refund too.");
    await keepToasts(page);
    await page.keyboard.press("d");
    await page.getByText("Closed 3 with no reply.").waitFor();
    await page.getByRole("heading", { name: "From Dana" }).waitFor();
    await page.keyboard.press("z");
    await eventually(() => namesOn(page)).toEqual(["Cyril", "Ada", "Bob", "Dana"]);

    await page.goto("/inbox?place=approval&tag=vip");
    await page.getByRole("button", { name: "Order, selection and views" }).click();
    await page.getByRole("menuitem", { name: "Save this view" }).click();
    await page.getByRole("textbox", { name: "Name" }).fill("Stars");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Stars", level: 1 }).waitFor();
    await page.getByRole("link", { name: /^Done/ }).click();
    await page.getByRole("heading", { name: "Done", level: 1 }).waitFor();
    await page.getByRole("link", { name: "Stars" }).click();
    await eventually(() => namesOn(page)).toEqual(["Cyril"]);
  });

  test("a mention reaches a colleague's phone, where they also take several mails by touch, in Czech", async () => {
    const petr = await app.colleague(
      { name: "Petr", role: "approver" },
      { viewport: PHONE, locale: "cs", hasTouch: true },
    );
    await app.receive("Emil", "A refund, please.");
    await app.open(await app.receive("Filip", "When are you open?"));
    const note = page.getByRole("textbox", { name: "Note for colleagues" });
    await note.pressSequentially("Ask @pe");
    await page.getByRole("option", { name: "Petr" }).waitFor();
    await screenshots(page, "queue-mention");
    await note.press("Enter");
    await page.getByText("Petr will find this under Mine.").waitFor();
    await note.press("Enter");
    await page.getByRole("button", { name: "Delete the note" }).waitFor();

    await petr.goto("/inbox?place=mine");
    await petr.getByText("Zmiňuje vás").tap();
    await petr.getByRole("button", { name: "Rozumím" }).tap();
    await gone(petr.getByRole("button", { name: "Rozumím" }));

    await petr.goto("/inbox?place=approval");
    await petr.getByRole("button", { name: "Řazení, výběr a pohledy" }).tap();
    await petr.getByRole("menuitem", { name: "Vybrat několik" }).tap();
    await petr.getByRole("checkbox", { name: "Emil" }).tap();
    await petr.getByText("From Filip").tap();
    await screenshots(petr, "queue-czech");
    await petr.getByRole("button", { name: "Přidělit" }).tap();
    await petr.getByRole("option", { name: "Petr" }).tap();
    await petr.getByRole("button", { name: "Moje 2" }).waitFor();
  });
});
