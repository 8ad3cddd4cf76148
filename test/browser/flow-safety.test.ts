import { afterEach, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { startImapServer } from "../support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const shop = (template = "We have it.", categories = {}) => ({
  format: 1,
  name: "Shop",
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { refund: { keywords: ["refund"], next: "answer" }, ...categories } },
    answer: { kind: "reply", template },
  },
});

describeInBrowser("changing a flow safely", () => {
  let app: Awaited<ReturnType<typeof startBrowser>>;
  let imap: Awaited<ReturnType<typeof startImapServer>>;
  beforeAll(async () => {
    imap = await startImapServer();
    const smtp = await startSmtpServer();
    app = await startBrowser({
      env: { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url },
    });
    return async () => {
      await app.stop();
      await Promise.all([imap.stop(), smtp.stop()]);
    };
  }, 400_000);
  afterEach(() => expect(app.errors).toEqual([]));

  /** Publishes each definition in turn, and opens the flow. */
  async function open(definitions, page = app.page) {
    const { id } = await app.call("createFlow", { definition: definitions[0] });
    const get = () => app.call("getFlow", { id });
    for (const definition of definitions)
      await app.call("publishFlow", await app.call("saveFlowDraft", { id, base: (await get()).revision, definition }));
    await page.goto(`/flows/${id}`);
    const editor = editorOn(page);
    await editor.card("sort").waitFor();
    return { ...editor, id, page, get, steps: async () => (await get()).definition.steps };
  }

  test("a label and a new category keep the hand-over, until a step says that no reply is needed", async () => {
    const { page, add, card, button, steps } = await open([shop()]);
    await add("after sort: Otherwise", "Label");
    await eventually(steps).toMatchObject({ Label: { next: "Hand to a person" } });
    await card("Hand to a person").click();
    await page.keyboard.press("Delete");
    await page.getByText("still goes to a person").waitFor();

    await card("sort").click();
    await button("Add category").click();
    await eventually(steps).toMatchObject({ "Hand to a person 2": { kind: "person" } });
    if (process.env.SCREENSHOTS) await screenshots(page, "hand-over");
    await add("after sort: category", "No reply needed");
    await eventually(async () => Object.keys(await steps()).sort()).toEqual([
      "Hand to a person",
      "Label",
      "No reply needed",
      "answer",
      "sort",
    ]);
  });

  test("Publish names a path that ends unanswered, and its step offers both ways to mend it", async () => {
    const { page, button, steps } = await open([shop("We have it.", { thanks: {} })]);
    await button("Publish").click();
    await page.getByRole("dialog").getByText('no reply and no person on the path "sort" (thanks)').waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "publish-open-path");
    await button("Show").click();
    if (process.env.SCREENSHOTS) await screenshots(page, "open-path");
    expect(await axeFindings(page)).toEqual([]);
    await button("No reply needed").click();
    await eventually(steps).toMatchObject({ sort: { categories: { thanks: { next: "No reply needed" } } } });
  });

  test("a second click on Roll back, however late, does not bring back the version that was left", async () => {
    const { page, button, panel, get } = await open([shop("Right"), shop("Wrong")]);
    await button("Versions").click();
    await button("Roll back to version 1").click();
    await panel.getByRole("button", { name: /^Version 3\s*Live/ }).waitFor();
    await page.mouse.down();
    await page.mouse.up();
    expect(await button("Roll back to version 2").isDisabled()).toBe(true);
    expect((await get()).published).toMatchObject({ number: 3, definition: shop("Right") });

    await panel.getByRole("button", { name: /^Version 2/ }).click();
    await button("Roll back to version 2").dblclick();
    await panel.getByRole("button", { name: /^Version 4/ }).waitFor();
    expect((await get()).published).toMatchObject({ number: 4, definition: shop("Wrong") });
  });

  test("drafts of an older version are counted before and after publishing, and run again in one click", async () => {
    const { page, id, card, field, button } = await open([shop("Old words")]);
    const [mailbox] = (await app.call("listMailboxes")).items;
    await app.call("setMailboxFlow", { id: mailbox.id, flow: { id } });
    await eventually(async () => (await page.request.get("/api/health")).status()).toBe(200);
    await imap.deliver(mailFrom({ subject: "A refund, please" }));
    const texts = async () => (await app.call("listDrafts", { status: "pending" })).items.map(({ text }) => text);
    await eventually(texts).toEqual(["Old words"]);

    await card("answer").click();
    await field("Reply").fill("New words");
    await button("Publish").click();
    await page.getByRole("dialog").getByText("1 unsent draft").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "publish-older");
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await button("Run them again").waitFor();
    await page.reload();
    await button("Versions").click();
    await button("Run them again").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "older");
    await button("Run them again").click();
    await eventually(texts).toEqual(["New words"]);
    await button("Run them again").waitFor({ state: "detached" });
  });

  test("Export asks which to give while there are unpublished edits, and names what it leaves out", async () => {
    const { page, card, button, saved } = await open([shop()]);
    await card("answer").click();
    const chooser = page.waitForEvent("filechooser");
    await button("Attach a file").click();
    await (await chooser).setFiles({ name: "form.txt", mimeType: "text/plain", buffer: Buffer.from("Sign here") });
    await button("Remove form.txt").waitFor();
    await saved();
    await button("More").click();
    await page.getByRole("menuitem", { name: "Export as a file" }).click();
    await page.getByRole("radio", { name: /unpublished/ }).check();
    await page.getByRole("dialog").getByText("form.txt").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "export");
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Download" }).click();
    expect((await download).suggestedFilename()).toBe("shop-unpublished.json");
  });

  test("a Czech reader gets no English from the canvas, and each error at its field", async () => {
    const page = await app.colleague({ name: "Jitka", role: "editor" }, { locale: "cs-CZ" });
    const { card, field, panel } = await open([shop()], page);
    const spoken = await page
      .locator("[data-canvas]")
      .evaluate((canvas) =>
        [...canvas.querySelectorAll("*")].flatMap((one) => [one.ariaLabel, one.ariaRoleDescription, one.textContent]),
      );
    expect(spoken.filter((words) => /\b(edge|node|press|attribution)\b/i.test(words ?? ""))).toEqual([]);

    await card("answer").click();
    const errorAt = (control) =>
      control.evaluate((one) => one.ariaDescribedByElements?.map(({ textContent }) => textContent).join(" "));
    await field("Odpověď").fill("Dobrý den {% if category %}");
    await eventually(() => errorAt(field("Odpověď"))).toContain("V šabloně chybí ukončení pro: {% if category %}");
    await field("Odpověď").fill("{{ order.status }}");
    await eventually(() => errorAt(field("Odpověď"))).toContain("order.status");
    await field("Název kroku").fill("sort");
    await page.keyboard.press("Enter");
    await panel.getByText("Tento název už je použitý.").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "czech-errors");
    await page.context().close();
  });

  test("a flow shows to another mailbox's editor once it is shared, and only to read", async () => {
    const { id } = await app.call("createFlow", { name: "Model answers", definition: shop() });
    const [mailbox] = (await app.call("listMailboxes")).items;
    const page = await app.colleague({ name: "Karel", role: "editor", mailboxIds: [mailbox.id] });
    await page.goto(`/flows/${id}`);
    await page.getByText("you have no access").waitFor();

    await app.page.goto("/flows");
    await editorOn(app.page).button("Actions for Model answers").click();
    await app.page.getByRole("menuitem", { name: "Share with all mailboxes" }).click();
    await app.page.getByText("Shared", { exact: true }).waitFor();
    if (process.env.SCREENSHOTS) await screenshots(app.page, "flow-list");
    await page.reload();
    await page.getByText("read only").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "borrowed");
    expect(await editorOn(page).button("Publish").count()).toBe(0);
    await page.context().close();
  });

  test("a menu stays open when something that has just closed hands the focus back", async () => {
    const { page } = app;
    await app.call("createFlow", { name: "Lone", definition: shop() });
    await page.goto("/flows");
    const { button } = editorOn(page);
    await button("Actions for Lone").click();
    await page.getByRole("menu").waitFor();
    // A closing toast or menu does this a moment after it has gone.
    await button("Actions for Lone").focus();
    await page.keyboard.press("End");
    await page.getByRole("menuitem", { name: "Delete" }).and(page.locator(":focus")).waitFor();
  });

  test("a menu that has just closed leaves the focus where it has gone since", async () => {
    const { page, card, button, field } = await open([shop()]);
    await card("answer").click();
    await button("Add language").click();
    await page.getByRole("menuitem", { name: "Czech" }).waitFor();
    const keptFocus = await field("Reply").evaluate(async (text) => {
      document.querySelector("[role=menuitem]").click();
      // React closes the menu in a microtask, and the menu hands the focus back in a task.
      await null;
      text.focus();
      await new Promise((resolve) => setTimeout(resolve));
      return document.activeElement === text;
    });
    expect(keptFocus).toBe(true);
  });
});
