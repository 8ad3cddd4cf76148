import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, keepToasts, screenshots } from "../support/browser.ts";
import { publish } from "../support/flow-edits.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { pdfOf } from "../support/pdf.ts";
import { connectedShop, orderOf } from "../support/shop-servers.ts";
import { PICTURE, SCRIPTED_SVG, withFiles } from "../support/with-files.ts";

const FLOW = {
  format: 1,
  name: "Orders",
  start: "find",
  steps: {
    find: { kind: "orders", next: "answer" },
    answer: { kind: "reply", template: "Order {{ order.number }} is {{ order.status }}." },
  },
};

describeInBrowser("the customer beside the mail", () => {
  let [app, page] = [null, null];
  const button = (name) => page.getByRole("button", { name, exact: true });
  const conversationsOf = async (address) => (await app.call("listConversations", { address })).items;
  const closed = () => page.getByRole("dialog").waitFor({ state: "detached" });

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    const [{ flowId }] = (await app.call("listMailboxes", {})).items;
    await publish({ ...app, flowId }, FLOW);
  });

  test("pictures and PDFs open in place, and what only claims to be one downloads", async () => {
    const { text, headers } = withFiles([
      ["damage.dat", "application/octet-stream", PICTURE],
      ["invoice.pdf", "application/pdf", pdfOf(["Invoice 2027001"])],
      ["locked.pdf", "application/pdf", pdfOf(["Secret"], { encrypted: true })],
      ["logo.png", "image/png", SCRIPTED_SVG],
    ]);
    await app.open(await app.receive("Dora", text, { headers }));
    await button("damage.dat").waitFor();
    expect(await page.getByRole("link", { name: /logo\.png/ }).getAttribute("download")).toBe("");
    await screenshots(page, "customer-files");
    expect(await axeFindings(page)).toEqual([]);
    await button("damage.dat").click();
    await eventually(() => page.getByRole("img", { name: "damage.dat" }).evaluate((img) => img.naturalWidth)).toBe(1);
    await button("Next file").click();
    await page.getByText("Invoice 2027001").waitFor({ state: "attached" });
    await screenshots(page, "customer-pdf");
    await page.keyboard.press("ArrowRight");
    await page.getByText("This file cannot be shown here.").waitFor();
  });

  test("two conversations are merged by key, split again, and the split is undone", async () => {
    await app.receive("Cyril", "The lamp is broken.", { subject: "Lamp" });
    await app.open(await app.receive("Cyril", "And the chair wobbles.", { subject: "Chair" }));
    await keepToasts(page);
    await button("Merge or link").waitFor();
    await page.keyboard.press("Shift+J");
    await page.getByRole("option", { name: /Lamp/, selected: true }).waitFor();
    await screenshots(page, "customer-merge");
    await page.keyboard.press("Enter");
    await page.getByText("Merged", { exact: true }).waitFor();
    await page.locator("article").getByText("The lamp is broken.").waitFor();
    await closed();
    await button("More actions").click();
    await page.getByRole("menuitem", { name: "Split the conversation" }).click();
    await button("Move 1 mail").waitFor();
    await screenshots(page, "customer-split");
    await button("Move 1 mail").click();
    await page.getByText("Moved to a new conversation").waitFor();
    await page.locator("article").nth(1).waitFor({ state: "detached" });
    await page.keyboard.press("z");
    await page.getByText("Undone").waitFor();
    await page.locator("article").nth(1).waitFor();
    expect(await conversationsOf("cyril@example.com")).toHaveLength(1);
  });

  // Last, since its shop stays connected.
  test("a customer's two orders are shown, and the flow goes on with the one that is picked", async () => {
    const orders = ["1001", "1002"].map((number) => orderOf(number, "ada@example.com"));
    await connectedShop(app, "woocommerce", [...orders, orderOf("1003", "bob@example.com")]);
    await app.open(await app.receive("Ada", "Where is my parcel?"));
    await page.getByRole("region", { name: "Which one is meant?" }).getByText("1002", { exact: true }).waitFor();
    await screenshots(page, "customer-choice");
    await page.keyboard.press("o");
    await page.getByRole("combobox", { name: "Which one is meant?" }).fill("1002");
    await page.getByRole("option", { name: /1002/, selected: true }).waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("In use").waitFor();
    await eventually(async () => (await app.conversationWith("Ada")).drafts).toMatchObject([
      { text: expect.stringContaining("Order 1002") },
    ]);

    await app.open(await app.receive("Bob", "Where is mine?"));
    await page.getByRole("region", { name: "woocommerce" }).getByText("1003", { exact: true }).click();
    await screenshots(page, "customer-rows");
    expect(await axeFindings(page)).toEqual([]);
  });
});
