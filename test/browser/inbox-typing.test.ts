import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { button, draftOn, heading, withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";

describeInBrowser("typing a reply", () => {
  let app = null;
  let page = null;
  const draftOf = async (name) => (await app.conversationWith(name)).drafts.at(-1);

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    page.on("filechooser", (chooser) =>
      chooser.setFiles({ name: "terms.txt", mimeType: "text/plain", buffer: Buffer.from("Terms") }),
    );
    await app.call("saveSnippet", { name: "Mark", text: "*" });
  });

  async function dismiss(role) {
    await page.getByRole(role).waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole(role).waitFor({ state: "detached" });
  }

  test("wherever the focus has gone, the next letters go on with the reply and decide nothing", async () => {
    const detours = [
      () =>
        button(page, "Attach a file")
          .click()
          .then(() => page.getByText("terms.txt").waitFor()),
      () => button(page, "Remove terms.txt").click(),
      () => button(page, "Reply to all").click(),
      () => button(page, "Remove tom@example.com").click(),
      () => page.locator("article").getByText("Where do I pay?").click(),
      () =>
        button(page, "More actions")
          .click()
          .then(() => dismiss("menu")),
      () =>
        button(page, "Insert a snippet")
          .click()
          .then(() => dismiss("dialog")),
      () => page.keyboard.press("Control+k").then(() => dismiss("dialog")),
      async () => {
        await button(page, "More actions").click();
        await page.getByRole("menu").waitFor();
        await page.keyboard.type("close\n");
        await dismiss("menu");
      },
    ];
    await app.open(await app.receive("Ada", "Where do I pay?", { headers: { Cc: "tom@example.com" } }));
    await page.keyboard.press("e");
    await draftOn(page).pressSequentially("Hello,");
    let typed = "Hello,";
    for (const [at, detour] of detours.entries()) {
      const words = ["attached", " dxz", "jk 1", "\nbhr"][at % 4];
      await detour();
      await page.keyboard.type(words);
      typed += words;
      expect(await draftOn(page).inputValue()).toBe(typed);
    }
    await eventually(() => draftOf("Ada")).toMatchObject({ status: "pending", text: typed });
    expect((await app.conversationWith("Ada")).place).toBe("person");
    await screenshots(page, "own-unfinished");
    await page.keyboard.press("Control+Enter");
    await eventually(() => app.sentTo("Ada")).toHaveLength(1);
  });

  test("the rest of a note does not approve the draft above it, and after Esc one key does", async () => {
    await app.open(await app.receive("Bob", "A refund, please."));
    const note = page.getByRole("textbox", { name: "Note for colleagues" });
    await note.fill("Please ");
    await page.locator("article").getByText("A refund, please.").click();
    await page.keyboard.type("ask");
    expect([await note.inputValue(), (await draftOf("Bob")).status]).toEqual(["Please ask", "pending"]);
    await page.keyboard.press("Escape");
    await page.keyboard.press("a");
    await eventually(async () => (await draftOf("Bob")).status).not.toBe("pending");
  });

  test("after Esc or a reload no key decides a half-edited draft, nor does a word that begins with J decide the next", async () => {
    await app.receive("Cyril", "A refund, please.");
    const dana = await app.receive("Dana", "When are you open?");
    await app.open(dana);
    await page.keyboard.press("e");
    await page.keyboard.type(" But");
    await page.keyboard.press("Escape");
    await page.keyboard.type("axd");
    await page.getByText("Saved", { exact: true }).waitFor();
    // With the clock stopped the letters are one word, however slow the machine.
    await page.evaluate(() => Object.assign(Date, { now: () => 2e12 }));
    await page.keyboard.press("j");
    await heading(page, "From Cyril");
    await page.keyboard.type("azz");

    await app.open(dana);
    await page.keyboard.type("axd");
    await page.getByText("No letter decides an unfinished reply.").waitFor();
    expect([await draftOf("Cyril"), await draftOf("Dana")]).toMatchObject([
      { status: "pending", revision: 1 },
      { status: "pending", text: "We are open from 9 to 5. But" },
    ]);
  });

  test("Esc leaves the draft for good, however soon after E it comes", async () => {
    await app.open(await app.receive("Filip", "When are you open?"));
    const focused = await page.evaluate(async () => {
      const names = [];
      for (const key of ["e", "Escape"]) {
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
        names.push(document.activeElement.ariaLabel);
      }
      await new Promise((resolve) => setTimeout(resolve));
      return [...names, document.activeElement.ariaLabel];
    });
    expect(focused).toEqual(["Text of the draft", null, null]);
  });

  test("a colleague can approve a reply once its writer says that it is ready, or take it over", async () => {
    const petr = await app.colleague({ name: "Petr", role: "approver" });
    const emil = await app.receive("Emil", "Where do I pay?");
    await app.open(emil);
    await page.keyboard.press("e");
    await draftOn(page).pressSequentially("At the");
    await page.getByText("Saved", { exact: true }).waitFor();

    await app.open(emil, petr);
    await petr.getByText("Alena Nováková has not finished this reply.").waitFor();
    await petr.keyboard.press("a");
    await petr.keyboard.press("Control+Enter");
    expect(await axeFindings(petr)).toEqual([]);
    await screenshots(petr, "colleagues-unfinished");
    await button(petr, "Take over").click();
    await eventually(async () => (await draftOf("Emil")).author.name).toBe("Petr");
    await petr.keyboard.type(" till.");
    await button(petr, "Ready for approval").click();
    await eventually(async () => (await app.conversationWith("Emil")).place).toBe("approval");
    await petr.close();

    await app.open(emil);
    await page.keyboard.press("a");
    await eventually(() => draftOf("Emil")).toMatchObject({
      text: "At the till.",
      decidedBy: { name: "Alena Nováková" },
    });
  });
});
