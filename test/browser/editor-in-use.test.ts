import { afterEach, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { eventually } from "../support/mailbox.ts";

const flowOf = (steps) => ({ format: 1, name: "Shop", start: Object.keys(steps)[0], steps });

describeInBrowser("the flow editor in use", () => {
  let app: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    app = await startBrowser();
    return app.stop;
  }, 400_000);
  afterEach(() => expect(app.errors).toEqual([]));

  async function open(given) {
    const { id } = await app.call("createFlow", given);
    await app.page.goto(`/flows/${id}`);
    await app.page.locator("[data-step]").first().waitFor();
    const steps = async () => (await app.call("getFlow", { id })).definition.steps;
    return { ...editorOn(app.page), id, page: app.page, steps };
  }

  test("the starter opens whole with labels that can be read, and a branch folds", async () => {
    const { page, steps } = await open({ starter: "shop-support.en" });
    const cards = page.locator("[data-step]");
    const all = Object.keys(await steps()).length;
    const outOfSight = () =>
      cards.evaluateAll((some) => {
        const frame = document.querySelector("[data-canvas]").getBoundingClientRect();
        const boxes = some.map((card) => card.getBoundingClientRect());
        return boxes.filter((box) => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom)
          .length;
      });
    await eventually(outOfSight).toBe(0);
    const label = page.locator("[data-label]", { hasText: "order-status" });
    await eventually(async () => (await label.boundingBox()).height).toBeGreaterThan(14);
    await screenshots(page, "flow-overview");

    await label.click();
    await eventually(() => cards.count()).toBeLessThan(all);
    await screenshots(page, "flow-folded");
    expect(await axeFindings(page)).toEqual([]);
    await page.getByRole("button", { name: /^Unfold “order-status”:/ }).press("f");
    await eventually(() => cards.count()).toBe(all);
    await page.locator('[aria-label$=": order-status"]:focus').waitFor();
    await page.keyboard.press("ArrowDown");
    await page.locator(`[data-step="${(await steps()).sort.categories["order-status"].next}"]:focus`).waitFor();
  });

  test("a card says in brief that no orders are connected", async () => {
    const { page } = await open({
      definition: flowOf({ find: { kind: "orders", next: "ask" }, ask: { kind: "person" } }),
    });
    const card = page.locator("[data-step=find]");
    await eventually(() => card.textContent()).toContain("No shop or table of orders is connected.");
  });

  test("a keyword needs no Enter before the next click, and pasted lines are keywords each", async () => {
    const { card, field, button, steps } = await open({
      definition: flowOf({ sort: { kind: "classify", categories: { refund: {} } } }),
    });
    await card("sort").click();
    await field("Keywords").fill("money back");
    await button("Add category").click();
    await eventually(async () => (await steps()).sort.categories).toMatchObject({
      refund: { keywords: ["money back"] },
      category: {},
    });

    await field("Keywords")
      .last()
      .evaluate((input) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "where is\r\nparcel\n\nnot arrived\n");
        input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      });
    await eventually(async () => (await steps()).sort.categories.category.keywords).toEqual([
      "where is",
      "parcel",
      "not arrived",
    ]);
  });

  test("a value is renamed where it is used, and a flow that is deleted meanwhile can be saved as a new one", async () => {
    const template = (name) => `{% for item in ${name}.items %}{{ item.name }}{% endfor %}`;
    const { id, page, card, field, button, steps } = await open({
      definition: flowOf({
        look: { kind: "lookup", source: "http", url: "https://shop.example/orders", as: "order", next: "answer" },
        answer: { kind: "reply", template: template("order") },
      }),
    });
    await card("look").click();
    await field("Call the result").fill("last order");
    await card("answer").click();
    await eventually(() => field("Reply").inputValue()).toBe(template("last_order"));
    expect(await page.locator("[data-step-form] .bg-danger\\/20").count()).toBe(0);
    await eventually(async () => (await steps()).look.as).toBe("last_order");
    const kept = await steps();

    await app.call("deleteFlow", { id });
    await page.getByText("Not saved").waitFor();
    await screenshots(page, "flow-deleted");
    await page.reload();
    await button("Save as a new flow").click();
    await card("answer").waitFor();
    const created = new URL(page.url()).pathname.split("/").at(-1);
    expect((await app.call("getFlow", { id: created })).definition.steps).toEqual(kept);
  });
});
