import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";

describeInBrowser("writing anything", () => {
  let app = null;
  let page = null;
  const text = () => page.getByRole("textbox", { name: "Text of the draft" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const focusIn = (selector) => page.locator(`${selector}:focus`).waitFor();
  const draftsOf = async (name) => (await app.conversationWith(name))?.drafts;

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    await app.call("setSignature", { signature: "Alena, support" });
    await app.call("saveSnippet", { name: "Parcel", text: "Dear {{ sender.name }}, {{ order.number }}" });
  });

  test("a reply is formatted by keyboard, survives a reload, and its letters decide nothing", async () => {
    const ada = await app.receive("Ada", "A refund, please.");
    await app.open(ada);
    await page.keyboard.press("e");
    await page.keyboard.type(" Now ");
    await page.keyboard.press("Control+b");
    await focusIn("[contenteditable]");
    await page.keyboard.type("read");
    await page.keyboard.press("Control+b");
    await page.locator("article").getByText("A refund, please.").click();
    await page.keyboard.type(":\n- add\n");
    await page.keyboard.press("Control+Shift+K");
    await page.getByRole("textbox", { name: "Address" }).fill("shop.example/terms");
    await page.keyboard.press("Enter");
    await focusIn("[contenteditable]");
    await page.keyboard.type("\n\nBye");
    const typed = "Hello Ada, your refund is on its way. Now read:\n- add\n- https://shop.example/terms\nBye";
    await eventually(() => draftsOf("Ada")).toMatchObject([{ status: "pending", text: typed }]);
    await page.getByText("Saved", { exact: true }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "formatted-reply");

    await app.open(ada);
    await text().locator("li a").waitFor();
    await page.keyboard.type("axde!");
    await page.keyboard.press("Control+Enter");
    await eventually(() => draftsOf("Ada")).toMatchObject([
      { text: `${typed}!`, decidedBy: { name: "Alena Nováková" } },
    ]);
    expect((await draftsOf("Ada"))[0].formatted).toMatchObject([
      { spans: [{}, { text: "read", bold: true }, { text: ":" }] },
      { list: "bullets" },
      { list: "bullets", spans: [{ link: "https://shop.example/terms" }] },
      { spans: [{ text: "Bye!" }] },
    ]);
  });

  test("a forward goes first and leaves the reply waiting, whose To and Bcc can be changed", async () => {
    const bob = await app.receive("Bob", "A refund, please.");
    await app.call("editDraft", { id: bob.drafts[0].id, revision: 1, text: "Order 7 is paid.", origins: ["lookup"] });
    await app.open(bob);
    await page.keyboard.press("Shift+F");
    await page.getByRole("combobox", { name: "To" }).fill("Claims <claims@carrier.example>");
    await screenshots(page, "forward-dialog");
    await page.keyboard.press("Enter");
    await focusIn("[data-text]");
    await page.keyboard.type("Yours?");
    await page.getByText("Alena, support").waitFor();
    await screenshots(page, "forward");
    await page.keyboard.press("Control+Enter");
    await page.getByRole("heading", { name: "Draft reply" }).waitFor();

    await button("Change the recipient").click();
    await page.keyboard.type("home@example.com\n");
    await button("Bcc").click();
    await page.keyboard.type("boss@shop.example\n");
    await page.getByText("The reply goes here in place of bob@example.com").waitFor();
    await page.getByText("for bob@example.com. home@example.com and boss@shop.example would see it").waitFor();
    await eventually(() => draftsOf("Bob")).toMatchObject([
      { status: "pending", to: "home@example.com", bcc: ["boss@shop.example"] },
      { kind: "forward", to: "claims@carrier.example", text: "Yours?", decidedBy: { name: "Alena Nováková" } },
    ]);
    await screenshots(page, "readdressed");
  });

  test("a new mail is begun from a conversation, and a snippet's missing value keeps it from going", async () => {
    const cyril = await app.receive("Cyril", "Where is it?");
    await app.receive("Cilka", "And mine?");
    await app.open(cyril);
    await page
      .getByRole("link", { name: /^Needs a person/ })
      .and(page.locator("[aria-current]"))
      .waitFor();
    await page.keyboard.press("Shift+W");
    await page.getByRole("combobox", { name: "To" }).fill("depot@example.com");
    await page.getByRole("textbox", { name: "Subject" }).fill("Parcel 7");
    await screenshots(page, "new-mail-dialog");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Parcel 7", level: 2 }).waitFor();
    await focusIn("[data-text]");
    await page.keyboard.press("Control+;");
    await page.getByRole("option", { name: /Parcel/ }).click();
    await page.getByText("The text still holds {{ order.number }}.").waitFor();
    await screenshots(page, "new-mail");
    await text().fill("Where is it?");
    await page.keyboard.press("Control+Enter");
    await eventually(() => draftsOf("Depot")).toMatchObject([
      { text: "Where is it?", signature: "Alena, support", decidedBy: { name: "Alena Nováková" } },
    ]);
    await page.getByRole("heading", { name: "From Cyril", level: 2 }).waitFor();
  });

  test("attachments keep their names through a reload while the draft cannot be saved", async () => {
    const dana = await app.receive("Dana", "When are you open?");
    await app.open(dana);
    await button("Cc").click();
    await page.keyboard.type("mistyped\n");
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "map.pdf", mimeType: "application/pdf", buffer: Buffer.from("Map") });
    await page.getByText("map.pdf").waitFor();
    await app.open(dana);
    await page.getByText("map.pdf").waitFor();
    await button("Remove mistyped").click();
    await eventually(async () => (await draftsOf("Dana"))[0].attachments).toHaveLength(1);
  });
});
