import { afterEach, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { eventually } from "../support/mailbox.ts";

const shop = {
  format: 1,
  name: "Shop",
  start: "Find",
  steps: {
    Find: { kind: "extract", fields: { number: { type: "order-number" } }, askModel: false, next: "Tell" },
    Tell: { kind: "reply", template: "We are looking for {{ number }}.", next: "Label" },
    Label: { kind: "label", label: "orders", next: "Colleague" },
    Colleague: { kind: "person" },
  },
};

describeInBrowser("calling a flow", () => {
  let app: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    app = await startBrowser();
    return app.stop;
  }, 400_000);
  afterEach(() => expect(app.errors).toEqual([]));

  const stepsOf = async (id) => (await app.call("getFlow", { id })).definition.steps;
  async function open(definition) {
    const { id } = await app.call("createFlow", { definition });
    await app.page.goto(`/flows/${id}`);
    return id;
  }

  test("selected steps become a flow, undo brings them back, and a newer version is taken only on request", async () => {
    const { page } = app;
    const { button, card, panel } = editorOn(page);
    const id = await open(shop);
    await card("Tell").click({ modifiers: ["Shift"] });
    await card("Label").click({ modifiers: ["Shift"] });
    await screenshots(page, "calls-selected");
    await button("Make into a flow").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Name of the new flow").fill("Acknowledge");
    await screenshots(page, "calls-dialog");
    await dialog.getByRole("button", { name: "Make into a flow" }).click();
    await card("Acknowledge").getByText("Calls Acknowledge, version 1.").waitFor();
    await eventually(async () => Object.keys(await stepsOf(id))).toEqual(["Find", "Acknowledge", "Colleague"]);

    await button("Undo").click();
    await eventually(() => stepsOf(id)).toEqual(shop.steps);
    await button("Redo").click();
    await eventually(async () => (await stepsOf(id)).Acknowledge?.flow.version).toBe(1);

    const part = await app.call("getFlow", { id: (await stepsOf(id)).Acknowledge.flow.id });
    part.definition.steps.Tell.template = "We are still looking for {{ number }}.";
    await app.call("publishFlow", await app.call("saveFlowDraft", { ...part, base: part.revision }));
    await page.goto(`/flows/${id}?step=Acknowledge`);
    await panel.getByText("Version 2 has been published").waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "calls-newer");
    expect((await stepsOf(id)).Acknowledge.flow.version).toBe(1);
    await button("Use version 2").click();
    await eventually(async () => (await stepsOf(id)).Acknowledge).toMatchObject({
      flow: { version: 2 },
      next: "Colleague",
    });

    await panel.getByRole("link", { name: "Open Acknowledge" }).click();
    await card("When called").click();
    await panel.getByRole("link", { name: "Shop" }).waitFor();
    await screenshots(page, "calls-called");
  });

  test("a call is added from the palette, given its value, and replaced by its steps", async () => {
    const { add, button, card, field } = editorOn(app.page);
    const steps = {
      Start: { kind: "called", needs: { number: {} }, next: "Thank" },
      Thank: { kind: "reply", template: "Thank you for {{ number }}." },
    };
    const definition = { format: 1, name: "Thanks", start: "Start", steps };
    await app.call("publishFlow", await app.call("createFlow", { definition }));
    const Find = { kind: "extract", fields: { invoice: { type: "order-number" } }, askModel: false };
    const id = await open({ ...shop, name: "Invoices", steps: { Find } });
    await add("after Find: Found", "Call a flow");
    await screenshots(app.page, "calls-new");
    await field("Flow").selectOption({ label: "Thanks, version 1" });
    await field("number").waitFor();
    await screenshots(app.page, "calls-value");
    await field("number").selectOption("invoice");
    await button("Put its steps here instead").click();
    await card("Thank").waitFor();
    await eventually(async () => (await stepsOf(id)).Thank?.template).toBe("Thank you for {{ invoice }}.");
  });
});
