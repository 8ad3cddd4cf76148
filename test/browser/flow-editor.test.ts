import { afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, keepToasts, PHONE, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { startImapServer } from "../support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { startToolServer } from "../support/tool-server.ts";

const FLOW = {
  format: 1,
  name: "Shop",
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { refund: { keywords: ["refund"], next: "tag" } }, otherwise: "ask" },
    tag: { kind: "label", label: "Refunds", next: "answer" },
    answer: { kind: "reply", template: "We have it." },
    ask: { kind: "person" },
  },
};

describeInBrowser("the flow editor", () => {
  let app: Awaited<ReturnType<typeof startBrowser>>;
  let model: Awaited<ReturnType<typeof startModelServer>>;
  beforeAll(async () => {
    model = await startModelServer();
    const [imap, smtp] = await Promise.all([startImapServer(), startSmtpServer()]);
    const mailbox = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
    app = await startBrowser({ env: { ...model.env, ...mailbox } });
    return async () => {
      await app.stop();
      await Promise.all([model, imap, smtp].map((server) => server.stop()));
    };
  }, 400_000);
  afterEach(() => expect(app.errors).toEqual([]));

  async function open(page = app.page, { published = false } = {}) {
    const { id, revision } = await app.call("createFlow", { definition: FLOW });
    if (published) await app.call("publishFlow", { id, revision });
    await page.goto(`/flows/${id}`);
    const editor = editorOn(page);
    await editor.card("sort").waitFor();
    return { ...editor, id, page, steps: async () => (await app.call("getFlow", { id })).definition.steps };
  }

  test("two people edit at once, one of them offline for a while, and neither loses a word", async () => {
    const alena = await open();
    const other = await app.colleague({ name: "Petr", role: "editor" });
    const petr = editorOn(other);
    await other.goto(`/flows/${alena.id}`);
    await Promise.all([alena.card("answer").click(), petr.card("tag").click()]);
    await Promise.all([
      alena.field("Reply").fill("Your refund is on its way."),
      petr.field("Label").fill("Money back"),
    ]);
    await alena.card("tag").getByText("Money back").waitFor();
    await petr.card("answer").click();
    await eventually(() => petr.field("Reply").inputValue()).toBe("Your refund is on its way.");

    await other.context().setOffline(true);
    await petr.field("Reply").fill("Petr's wording.");
    await other.getByText("Not saved").waitFor();
    await alena.field("Reply").fill("Alena's wording.");
    await alena.saved();
    // He gives up and closes the tab. His text is there when he comes back.
    await other.close();
    await other.context().setOffline(false);
    const back = await other.context().newPage();
    await back.goto(`/flows/${alena.id}`);
    await alena.card("answer (Petr)").waitFor();
    expect(await alena.steps()).toMatchObject({
      answer: { template: "Alena's wording." },
      "answer (Petr)": { template: "Petr's wording." },
    });

    await editorOn(back).button("Use mine").click();
    await eventually(() => alena.field("Reply").inputValue()).toBe("Petr's wording.");
    expect(await alena.steps()).toEqual({
      ...FLOW.steps,
      tag: { ...FLOW.steps.tag, label: "Money back" },
      answer: { kind: "reply", template: "Petr's wording." },
    });
    await back.context().close();
  });

  test("steps are added, renamed, copied, deleted and brought back with the keyboard alone", async () => {
    const { page, panel, steps, card } = await open();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focusIsOn = (name) => card(name).and(page.locator(":focus")).waitFor();
    await press("Escape");
    await focusIsOn("sort");
    await press("ArrowDown", "Enter");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.type("mark");
    await press("Enter");
    await panel.waitFor();
    await press("F2");
    await page.keyboard.type("seen");
    await press("Enter", "Escape");
    await focusIsOn("seen");
    await eventually(steps).toMatchObject({
      sort: { categories: { refund: { next: "seen" } } },
      seen: { next: "tag" },
    });

    await press("ControlOrMeta+c", "ArrowUp", "ArrowRight", "ControlOrMeta+v");
    await eventually(steps).toMatchObject({
      sort: { otherwise: "seen 2" },
      "seen 2": { kind: "mark-read", next: "ask" },
    });
    await press("Escape");
    await focusIsOn("seen 2");
    await press("Delete");
    await eventually(async () => (await steps()).sort.otherwise).toBe("ask");
    await press(...Array(4).fill("ControlOrMeta+z"));
    await eventually(steps).toEqual(FLOW.steps);
    await press("ControlOrMeta+Shift+z");
    await eventually(async () => Object.keys(await steps())).toHaveLength(5);
  });

  test("dragging reconnects and moves, and the problems that this makes show on the cards", async () => {
    const { page, drag, plus, card, steps, button } = await open();
    await drag(plus("after sort: Otherwise"), card("answer"));
    await card("ask").getByText("No mail can reach this step.").waitFor();
    await drag(card("tag"), plus("at the start"));
    await eventually(steps).toMatchObject({
      tag: { next: "sort" },
      sort: { categories: { refund: { next: "answer" } }, otherwise: "answer" },
    });
    await drag(page.locator("[data-id$='>step:sort'] .react-flow__edgeupdater"), card("answer"));
    await eventually(steps).toMatchObject({ tag: { next: "answer" } });
    await button("Undo").click();
    await drag(plus("after answer"), card("tag"));
    await page.locator("[data-step]").getByText("It leads back round").waitFor();
    await button("Publish").click();
    expect(await page.getByRole("dialog").getByRole("button", { name: "Publish" }).isDisabled()).toBe(true);
  });

  test("a wish changes the draft on the canvas, a person publishes it, and one click rolls it back", async () => {
    const { page, id, card, button, panel } = await open(app.page, { published: true });
    const set = {
      forward: { kind: "forward", to: "accounts@shop.example", next: "answer" },
      tag: { ...FLOW.steps.tag, next: "forward" },
    };
    const edits = Object.entries(set).map(([name, step]) => ({ name, json: JSON.stringify(step) }));
    model.script = [
      { json: { explanation: "Refunds now go to accounting too.", start: null, set: edits, remove: [] } },
    ];
    await page.getByLabel("Describe a change").fill("send refunds to accounts@shop.example");
    await page.keyboard.press("Enter");
    await card("forward").getByText("New", { exact: true }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    const published = async () => (await app.call("getFlow", { id })).published;
    expect(await published()).toMatchObject({ number: 1 });

    await page.reload();
    await button("Review").click();
    await panel.getByText("By Alena Nováková + model").waitFor();
    await button("Keep").click();
    await panel.waitFor({ state: "detached" });
    await page.reload();
    await card("forward").waitFor();
    expect(await button("Review").count()).toBe(0);
    await button("Publish").click();
    await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
    await eventually(published).toMatchObject({ number: 2, definition: { steps: set } });

    await button("Versions").click();
    await panel.getByRole("button", { name: /^Version 2\s*Live/ }).click();
    await panel
      .getByRole("list", { name: "What changed" })
      .getByText("accounts@shop.example", { exact: true })
      .waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await button("Roll back to version 1").click();
    await eventually(published).toEqual(expect.objectContaining({ number: 3, definition: FLOW }));
    await card("forward").waitFor({ state: "detached" });
  });

  test("a suggestion that only moves the start is announced too, and can be taken back", async () => {
    const { page, id, button } = await open(app.page, { published: true });
    const start = async () => (await app.call("getFlow", { id })).definition.start;
    model.script = [{ json: { explanation: "All mail is a refund now.", start: "tag", set: [], remove: [] } }];
    await page.getByLabel("Describe a change").fill("skip the sorting");
    await page.keyboard.press("Enter");
    await eventually(start).toBe("tag");
    await page.reload();
    await page.getByText("suggested changes to the name or start of this flow").waitFor();
    await button("Review").click();
    await button("Take back").click();
    await eventually(start).toBe("sort");
    await button("Review").waitFor({ state: "detached" });
  });

  test("a language and an agent's tools are picked from what there is", async () => {
    const tools = await startToolServer();
    onTestFinished(tools.stop);
    await app.call("saveToolServer", { name: "shop", url: tools.url, auth: "token", token: tools.token });
    const { add, field, panel, steps } = await open();
    await add("at the start", "If");
    await field("When").selectOption("the language");
    await field("Compared with").selectOption("Czech");
    await add("after sort: Otherwise", "Agent");
    await panel.getByLabel("list_orders").check();
    const ofKind = async (wanted) => Object.values(await steps()).find(({ kind }) => kind === wanted);
    await eventually(() => ofKind("agent")).toMatchObject({ servers: ["shop/list_orders"] });
    await field("shop, with all its tools").check();
    await eventually(() => ofKind("agent")).toMatchObject({ servers: ["shop"] });
    expect(await ofKind("if")).toMatchObject({ branches: [{ conditions: [{ field: "language", value: "cs" }] }] });
  });

  test("a flow is put to use by mistake and taken off again, then exported, deleted and imported", async () => {
    const { page } = app;
    const { button, card } = editorOn(page);
    const flowInUse = async () => (await app.call("listMailboxes")).items[0].flowId;
    const before = await flowInUse();
    const { id, revision } = await app.call("createFlow", { name: "Spare", definition: FLOW });
    await app.call("publishFlow", { id, revision });
    await page.goto("/flows");
    const choose = async (name) => {
      await button("Actions for Spare").click();
      await page.getByRole("menuitem", { name }).click();
    };
    const row = page.getByRole("main").getByRole("listitem").filter({ hasText: "Spare" });
    await keepToasts(page);
    await choose("Use for");
    await eventually(flowInUse).toBe(id);
    await row.getByText(OUR_ADDRESS).waitFor();
    await button("Undo").click();
    await eventually(flowInUse).toBe(before);

    const download = page.waitForEvent("download");
    await choose("Export");
    await row.getByText("No mailbox").waitFor();
    await choose("Delete");
    await button("Delete").click();
    await button("Actions for Spare").waitFor({ state: "detached" });
    const chooser = page.waitForEvent("filechooser");
    await button("Import").click();
    await (await chooser).setFiles(await (await download).path());
    await card("sort").waitFor();
    expect((await app.call("getFlow", { id: page.url().split("/").at(-1) })).definition.steps).toEqual(FLOW.steps);
  });

  test("a replay of an uploaded mbox asks before it calls the model, and calls it no more than allowed", async () => {
    model.script = () => sortingInto("refund");
    const { page, panel, button } = await open(app.page, { published: true });
    await button("Replay").click();
    const chooser = page.waitForEvent("filechooser");
    await button("Upload an mbox file").click();
    const mbox = ["I want my money back.", "Can I return the shoes?"]
      .map((text) => `From dana@example.com Thu Jan  1 10:00:00 2026\r\n${mailFrom({ text })}\r\n`)
      .join("");
    await (await chooser).setFiles({ name: "old.mbox", mimeType: "application/mbox", buffer: Buffer.from(mbox) });
    await panel.getByText("2 mails imported.").waitFor();

    const before = model.requests.length;
    await button("Replay past mail").click();
    await button("Ask the model…").click();
    expect(model.requests).toHaveLength(before);
    await page.getByLabel("Most calls to make").fill("1");
    await button("Spend and replay").click();
    await panel.getByText("This replay made 1 new call").waitFor();
    expect(model.requests).toHaveLength(before + 1);
  });

  test("on a phone a reply gets a translation and an attachment, and is tried on a pasted mail", async () => {
    const page = await app.colleague(
      { name: "Jana", role: "editor" },
      { viewport: PHONE, hasTouch: true, isMobile: true },
    );
    const { card, button, field, panel, steps } = await open(page);
    await card("answer").tap();
    await button("Add language").tap();
    await page.getByRole("menuitem", { name: "Czech" }).tap();
    await panel.getByRole("textbox", { name: "Czech" }).fill("Žádost máme.");
    const chooser = page.waitForEvent("filechooser");
    await button("Attach a file").tap();
    await (await chooser).setFiles({ name: "form.txt", mimeType: "text/plain", buffer: Buffer.from("Return form") });
    await eventually(steps).toMatchObject({
      answer: { translations: { cs: "Žádost máme." }, attachments: [expect.any(String)] },
    });
    expect(await axeFindings(page)).toEqual([]);

    await button("Try it").tap();
    await page.getByRole("tab", { name: "Paste one" }).tap();
    await field("Text").fill(
      "Dobrý den, zboží přišlo rozbité, a proto vás prosím o refund. Děkuji za rychlé vyřízení.",
    );
    await button("Try this mail").tap();
    await panel.getByText("Žádost máme.").waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    await page.context().close();
  });
});
