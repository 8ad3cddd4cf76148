import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { button, draftOn, withInbox } from "../support/inbox.ts";
import { mailFrom } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { sortingInto } from "../support/model-server.ts";

describeInBrowser("the inbox's shared work", () => {
  let app = null;
  let page = null;

  withInbox((started) => {
    [app, page] = [started, started.page];
  });

  test("a decision that was shown as made stands, though the browser is closed at once", async () => {
    app.smtp.faults.push("drop-after-dot");
    await app.approveAtOnce((await app.receive("Ada", "A refund, please.")).drafts[0]);
    await eventually(async () => (await app.conversationWith("Ada")).place).toBe("problem");
    const petr = await app.colleague({ name: "Petr", role: "approver" });
    await app.open(await app.conversationWith("Ada"), petr);
    await button(petr, "It arrived").click();
    await petr.getByText("Marked as sent").waitFor();
    await petr.context().close();
    await eventually(async () => (await app.conversationWith("Ada")).place).toBe("done");
  });

  test("a decision is not shown as made before the server has it", async () => {
    await app.open(await app.receive("Bob", "A refund, please."));
    const saving = Promise.withResolvers();
    await page.route("**/editDraft", (route) => saving.promise.then(() => route.continue()), { times: 1 });
    await draftOn(page).fill("It is on its way.");
    await page.keyboard.press("Control+Enter");
    const toast = page.locator("[data-sonner-toast]");
    expect(await toast.textContent()).toContain("Saving your decision");
    saving.resolve();
    await toast.getByText("Approved for bob@example.com").waitFor();
    expect((await app.conversationWith("Bob")).drafts[0].status).not.toBe("pending");
  });

  test("a double click saves a note once", async () => {
    await app.open(await app.receive("Cyril", "A refund, please."));
    await page.getByRole("textbox", { name: "Note for colleagues" }).fill("He rang.");
    let calls = 0;
    page.on("request", (request) => request.url().endsWith("/addNote") && calls++);
    await button(page, "Add the note").evaluate((add) => [add.click(), add.click()]);
    await page.getByText("internal note").first().waitFor();
    expect([calls, (await app.conversationWith("Cyril")).notes.length]).toEqual([1, 1]);
  });

  test("a colleague's newer snippet is shown beside what was typed, and replaced only on purpose", async () => {
    const read = await app.call("saveSnippet", { name: "Account", text: "Pay to 123/0100." });
    const stored = async () => (await app.call("listSnippets")).items[0].text;
    await page.goto("/settings/snippets");
    await button(page, "Edit Account").click();
    const text = page.getByRole("textbox", { name: "Text" });
    await text.fill("Please pay to 123/0100.");
    await app.call("saveSnippet", { ...read, text: "Pay to 456/0300." });
    await page.getByRole("dialog").getByText("Pay to 456/0300.").waitFor();
    await text.press("Control+Enter");
    await page.getByRole("alert").getByText("Somebody changed this snippet").waitFor();
    expect([await text.inputValue(), await stored()]).toEqual(["Please pay to 123/0100.", "Pay to 456/0300."]);
    await screenshots(page, "snippet-changed");

    await text.fill("Please pay to 456/0300.");
    await button(page, "Replace it with mine").click();
    await eventually(stored).toBe("Please pay to 456/0300.");
  });

  test("Automated counts what nobody has opened", async () => {
    const bulk = { headers: { Precedence: "bulk" } };
    await app.receive("Deals", "Spring sale", bulk);
    await app.receive("Events", "Tea tasting", bulk);
    await app.open(await app.receive("Fairs", "Stand prices", bulk));
    await page.getByRole("link", { name: "Automated 2" }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "automated");
    await button(page, "Mark all as seen").click();
    await page.getByRole("link", { name: "Automated", exact: true }).waitFor();
  });

  test("a second Reply-To address goes into Cc with one click", async () => {
    const headers = { "Reply-To": "gus@example.com, desk@example.com" };
    await app.open(await app.receive("Gus", "A refund, please.", { headers }));
    await screenshots(page, "second-reply-to");
    await button(page, "Add to Cc").click();
    await eventually(async () => (await app.conversationWith("Gus")).drafts[0].cc).toEqual(["desk@example.com"]);
  });

  test("a mail shows its signature, and says when it names no character set", async () => {
    const text = "K\xe1va nedorazila.\n\n-- \nHana, 602 111 222";
    const source = mailFrom({ from: "hana@example.com", text, headers: { "Content-Type": "text/plain" } });
    await app.imap.deliver(Buffer.from(source.toString(), "latin1"));
    await eventually(() => app.conversationWith("Hana")).toMatchObject({ place: "person" });
    await app.open(await app.conversationWith("Hana"));
    await page.getByText("This mail names no character set").waitFor();
    expect(await page.locator("article").textContent()).toContain("602 111 222");
    await screenshots(page, "no-charset");
  });

  test("mail that got stuck is run again from above its list", async () => {
    const usualScript = app.model.script;
    onTestFinished(() => Object.assign(app.model, { script: usualScript }));
    app.model.script = () => ({ status: 400 });
    await app.open(await app.receive("Ivo", "Where do I pay?"));
    await page.getByText("1 mail got stuck").waitFor();
    await screenshots(page, "stuck");
    app.model.script = () => sortingInto("hours");
    await button(page, "Run again").click();
    await eventually(async () => (await app.conversationWith("Ivo")).place).toBe("approval");
  });

  test("one click on a colleague's forward begins the answer to the customer, with the forward in sight", async () => {
    const text = `Yours, I think.\n\n---------- Forwarded message ---------\nFrom: Olga <olga@example.com>\nDate: Mon, 4 Jan 2027 at 08:15\nSubject: Teapot\nTo: <karel@shop.example>\n\nMy teapot has a crack.`;
    await app.imap.deliver(mailFrom({ from: "Karel <karel@shop.example>", subject: "Fwd: Teapot", text }));
    const forwards = async () => (await app.call("listConversations", { place: "person" })).items;
    await eventually(forwards).toHaveLength(1);
    await app.open((await forwards())[0]);
    await screenshots(page, "forward");
    await button(page, "Answer olga@example.com").click();
    await page.getByRole("region", { name: "Linked conversation" }).getByText("My teapot has a crack.").waitFor();
    await page.keyboard.type("A new one is coming.");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "forward-answer");
    await page.keyboard.press("Control+Enter");
    await eventually(() => app.sentTo("Olga").map(({ text }) => text.trim())).toEqual(["A new one is coming."]);
  });
});
