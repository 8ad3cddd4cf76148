import { expect, test } from "vitest";
import { describeInBrowser, keepToasts, screenshots } from "../support/browser.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";

describeInBrowser("closing and undoing", () => {
  let app = null;
  let page = null;
  const button = (name) => page.getByRole("button", { name, exact: true });

  withInbox((started) => {
    [app, page] = [started, started.page];
  });

  const open = (conversation) => app.open(conversation).then(() => keepToasts(page));

  async function undoOnceSaid(words) {
    await page.locator("[data-sonner-toast]").getByText(words).waitFor();
    await page.keyboard.press("z");
    await page.getByText("Undone").waitFor();
  }

  test("undoing Close brings back the flow's reason", async () => {
    const ada = await app.receive("Ada", "Where do I pay?");
    await open(ada);
    await page.keyboard.press("d");
    await undoOnceSaid(/^Closed/);
    expect(await app.conversationWith("Ada")).toMatchObject({ place: "person", handOver: ada.handOver });
    await screenshots(page, "inbox-close-undone");
  });

  test("undoing Discard on a follow-up leaves an answered mail done", async () => {
    const bob = await app.receive("Bob", "When are you open?");
    await app.approveAtOnce(bob.drafts[0]);
    await eventually(async () => (await app.conversationWith("Bob")).place).toBe("done");
    await app.call("writeReply", { id: bob.id, text: "Also", unfinished: true });
    await open(bob);
    await button("Discard").click();
    await undoOnceSaid(/discarded/i);
    expect(await app.conversationWith("Bob")).toMatchObject({ place: "done", unanswered: [] });
  });

  test("a mistyped Cc does not block Close, and is there again after undo", async () => {
    await open(await app.receive("Cyril", "A refund, please."));
    await button("Cc").click();
    await page.keyboard.type("tom@\n");
    await button("Close").click();
    await page.getByText(/^Closed|^Not done/).waitFor();
    expect((await app.conversationWith("Cyril")).place).toBe("done");
    await undoOnceSaid(/^Closed/);
    await page.getByText("tom@", { exact: true }).waitFor();
    await screenshots(page, "inbox-mistyped-cc-undone");
  });
});
