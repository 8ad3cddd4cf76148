import { afterEach, expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, keepToasts, PHONE } from "../support/browser.ts";
import { DEAD_PORT } from "../support/dead-port.ts";
import { button, draftOn, heading, withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { calling, replyingWith, sortingInto } from "../support/model-server.ts";
import { startToolServer } from "../support/tool-server.ts";

describeInBrowser("the inbox", () => {
  let app = null;
  let page = null;
  let petr = null;
  const statusOf = async (name) => (await app.conversationWith(name)).drafts.at(-1)?.status;

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    petr = await app.colleague({ name: "Petr", role: "approver" });
  });
  afterEach(() => petr.goto("about:blank"));

  test("one key decides and opens the next draft, a held key decides once, and undo brings it back", async () => {
    await app.receive("Ada", "A refund, please.");
    await app.receive("Bob", "When are you open?");
    await app.open(await app.receive("Cyril", "My refund?"));
    expect(await axeFindings(page)).toEqual([]);
    // Paused, so that a slow machine cannot run out of time to undo.
    await keepToasts(page);
    await page.getByRole("switch", { name: "Sending" }).click();
    await page.getByText("Sending is paused. Approved mail waits").waitFor();

    await page.keyboard.down("a");
    await heading(page, "From Bob");
    await page.keyboard.down("a");
    await page.keyboard.up("a");
    await page.keyboard.press("z");
    await heading(page, "From Cyril");
    expect([await statusOf("Cyril"), await statusOf("Bob")]).toEqual(["pending", "pending"]);

    await draftOn(page).waitFor();
    await page.keyboard.press("x");
    await heading(page, "From Bob");
    await draftOn(page).waitFor();
    await page.keyboard.press("d");
    await heading(page, "From Ada");
    await eventually(async () => [
      (await app.conversationWith("Cyril")).place,
      (await app.conversationWith("Bob")).place,
    ]).toEqual(["person", "done"]);
    await button(page, "Resume sending").click();
    await page.getByText("Sending is on").waitFor();
  });

  test("two people race on one draft, and one mail goes out", async () => {
    const dana = await app.receive("Dana", "A refund, please.");
    await Promise.all([app.open(dana), app.open(dana, petr)]);
    await page.getByText("Petr has this open").waitFor();

    // Both approvals are held until both have left their browsers.
    const bothLeft = Promise.withResolvers();
    let leaving = 0;
    const answers = [page, petr].map(async (person) => {
      const hold = async (route) => {
        if (++leaving === 2) bothLeft.resolve();
        await bothLeft.promise.then(() => route.continue());
      };
      await person.route("**/approveDraft", hold, { times: 1 });
      const [answer] = await Promise.all([person.waitForResponse("**/approveDraft"), person.keyboard.press("a")]);
      return answer.status();
    });
    const statuses = await Promise.all(answers);
    expect(statuses.toSorted()).toEqual([200, 409]);
    await [page, petr][statuses.indexOf(409)].getByText("This draft is already").waitFor();
    await eventually(() => statusOf("Dana")).toBe("sent");
    expect(app.sentTo("Dana")).toHaveLength(1);
  });

  test("a colleague's edit or a new mail never slips in under the approve key", async () => {
    const emil = await app.receive("Emil", "A refund, please.");
    await Promise.all([app.open(emil), app.open(emil, petr)]);
    await draftOn(petr).fill("Sorry, no refund.");
    await page.getByText("Petr changed this draft.").waitFor();
    await page.keyboard.press("a");
    expect(await draftOn(page).inputValue()).toBe("Hello Emil, your refund is on its way.");

    await page.keyboard.press("u");
    await page.getByRole("heading", { name: "What Petr changed" }).waitFor();
    expect(await draftOn(page).inputValue()).toBe("Sorry, no refund.");
    expect(await statusOf("Emil")).toBe("pending");

    await app.receive("Emil", "Forget it, it turned up. No refund needed.", { inReplyTo: emil.messageId });
    await page.getByText("New mail has come into this conversation.").waitFor();
    await page.keyboard.press("a");
    await page.keyboard.press("u");
    await page.locator("article").getByText("it turned up").waitFor();
    expect((await app.conversationWith("Emil")).drafts.map(({ status }) => status)).toEqual(["stale", "pending"]);
  });

  test("typing survives a lost connection, a reload and a colleague's save", async () => {
    const fay = await app.receive("Fay", "A refund, please.");
    const textOf = async () => (await app.conversationWith("Fay")).drafts[0].text;
    await app.open(fay);
    await page.route("**/editDraft", (route) => route.abort());
    await draftOn(page).fill("Typed on a train.");
    await page.getByText("Your text is kept in this browser.").waitFor();
    await app.call("editDraft", { id: fay.drafts[0].id, revision: 1, text: "Petr's words." }, petr);
    await page.unroute("**/editDraft");
    await page.reload();

    await page.getByText("Text of yours that was not saved").waitFor();
    expect([await draftOn(page).inputValue(), await textOf()]).toEqual(["Petr's words.", "Petr's words."]);
    await button(page, "Use mine").click();
    await eventually(textOf).toBe("Typed on a train.");
  });

  test("a reply written by hand goes to all, with a snippet and a file, exactly as it was last typed", async () => {
    await app.call("saveSnippet", { name: "Účet", text: "Our account is 123/0100." });
    await app.open(await app.receive("Gus", "Where do I pay?", { headers: { Cc: "tom@example.com" } }));
    await page.keyboard.press("e");
    await draftOn(page).pressSequentially("Hello. ");
    await page.keyboard.press("Control+;");
    await page.getByRole("combobox").fill("ucet");
    await page.getByRole("option", { name: "Účet", selected: true }).waitFor();
    await page.keyboard.press("Enter");
    await button(page, "Reply to all").click();
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "terms.txt", mimeType: "text/plain", buffer: Buffer.from("Terms") });
    await page.getByText("terms.txt").waitFor();
    await draftOn(page).press("End");
    await page.keyboard.type(" Bye");
    await page.keyboard.press("Control+Enter");

    await eventually(() => app.sentTo("Gus")).toMatchObject([
      { recipients: ["gus@example.com", "tom@example.com"], attachments: [{ filename: "terms.txt" }] },
    ]);
    expect(app.sentTo("Gus")[0].text).toMatch(/^Hello\. Our account is 123\/0100\. Bye/);
  });

  test("a refused send can be tried again, and an unclear one has no key that would send it twice", async () => {
    app.smtp.faults.push(550, "drop-after-dot");
    for (const name of ["Hana", "Ivo"]) {
      const { id, revision } = (await app.receive(name, "A refund, please.")).drafts[0];
      await app.approveAtOnce({ id, revision });
      await eventually(async () => (await app.conversationWith(name)).place).toBe("problem");
    }
    await app.open(await app.conversationWith("Ivo"));
    await page.getByRole("link", { name: /Hana.*The server refused the mail/ }).waitFor();
    await page.getByRole("alert").getByText("it may or may not have gone").waitFor();
    await page.keyboard.press("a");
    await button(page, "It arrived").click();
    await page.getByRole("alert").getByText("The server refused the mail").waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await button(page, "Try again").click();

    await eventually(async () => [await statusOf("Hana"), await statusOf("Ivo")]).toEqual(["sent", "sent"]);
    expect([app.sentTo("Hana").length, app.sentTo("Ivo").length]).toEqual([1, 1]);
  });

  test("an HTML mail runs nothing, and asks for no image until a person does", async () => {
    const asked = [];
    await page.route(`http://127.0.0.1:${DEAD_PORT}/**`, (route) => asked.push(route.request().url()) && route.abort());
    const html = `<h1>Spring sale</h1><img src="http://127.0.0.1:${DEAD_PORT}/seen.gif" onerror="top.ran=1"><script>top.ran=1</script>`;
    await app.open(await app.receive("Jill", html, { headers: { "Content-Type": "text/html", Precedence: "bulk" } }));
    await page.frameLocator("iframe").getByText("Spring sale").waitFor();
    expect(await page.locator("iframe").getAttribute("sandbox")).not.toContain("allow-scripts");
    expect(asked).toEqual([]);

    await button(page, "Show images").click();
    await page.frameLocator("iframe").locator("img[src]").waitFor({ state: "attached" });
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  });

  test("like drafts are approved together, except the one unticked; the palette assigns, snoozes and searches", async () => {
    await app.receive("Karel", "Are you open on Sunday in Plzeň?");
    await app.receive("Lea", "Are you open?");
    await app.open(await app.receive("Max", "Are you open today?"));
    await page.keyboard.press("b");
    await page.getByRole("checkbox", { name: "karel@example.com" }).uncheck();
    expect(await axeFindings(page)).toEqual([]);
    await button(page, "Approve 2 drafts").click();
    await heading(page, "From Karel");
    await draftOn(page).waitFor();

    const pick = async (key, words, option) => {
      await page.keyboard.press(key);
      await page.getByRole("combobox").fill(words);
      await page.getByRole("option", { name: option, selected: true }).waitFor();
      await page.keyboard.press("Enter");
    };
    await pick("i", "petr", "Petr");
    await page.getByText("Assigned to Petr").waitFor({ state: "attached" });
    await pick("h", "tomorrow", "Tomorrow morning");
    await page.getByText("All clear").waitFor();
    await pick("Control+k", "plzen", "Search mail for");
    await page.locator("li a[aria-current]", { hasText: "Snoozed" }).waitFor();
    expect(await statusOf("Karel")).toBe("pending");
    await eventually(async () => [await statusOf("Lea"), await statusOf("Max")]).not.toContain("pending");
  });

  test("a snooze until a typed time leaves the keys free at once, and a block is lifted in Settings", async () => {
    await app.receive("Sam", "A refund, please.");
    await app.open(await app.receive("Tina", "When are you open?"));
    await page.keyboard.press("h");
    await page.getByLabel("Or pick a time").fill("2099-03-04T09:30");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("dialog").count()).toBe(0);
    await heading(page, "From Sam");
    await eventually(async () => (await app.conversationWith("Tina")).snoozedUntil).toBe(
      new Date("2099-03-04T09:30").getTime(),
    );

    await draftOn(page).waitFor();
    await page.keyboard.press("e");
    await page.keyboard.type(" Bye");
    expect(await draftOn(page).inputValue()).toBe("Hello Sam, your refund is on its way. Bye");
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Block this sender" }).click();
    await page.getByText("This sender is blocked").waitFor();
    await page.goto("/settings/senders");
    await button(page, "Unblock sam@example.com").click();
    await page.getByText("Nobody is blocked.").waitFor();
    expect((await app.conversationWith("Sam")).sender.blocked).toBe(false);
  });

  test("the agent's question is answered, its call edited and allowed, and its draft redone with a note", async () => {
    const shop = await startToolServer();
    const usualScript = app.model.script;
    onTestFinished(() => Object.assign(app.model, { script: usualScript }) && shop.stop());
    await app.call("saveToolServer", { name: "shop", url: shop.url, auth: "token", token: shop.token });
    app.model.script = [
      sortingInto("advice"),
      calling("ask_colleague", { question: "May I give money back?" }),
      calling("shop__refund", { order: "1001", amount: 1299 }),
      replyingWith("We sent you 400 back, and a voucher for 250 CZK."),
      replyingWith("We sent you 400 back."),
    ];
    await app.open(await app.receive("Otto", "I need advice on order 1001."));
    await page.getByText("May I give money back?").waitFor();
    await page.keyboard.press("e");
    await page.keyboard.type("Yes, a part.");
    await page.keyboard.press("Control+Enter");

    await page.getByRole("textbox", { name: "amount" }).fill("true");
    await button(page, "Allow the call").click();
    await page.getByRole("region", { name: "The agent asks to use a tool" }).getByText("Enter a number.").waitFor();
    await page.getByRole("textbox", { name: "amount" }).fill("400");
    expect(await axeFindings(page)).toEqual([]);
    expect(shop.calls).toEqual([]);
    await button(page, "Allow the call").click();

    await page.locator("mark", { hasText: "250" }).waitFor();
    expect(shop.calls).toEqual([{ name: "refund", input: { order: "1001", amount: 400 } }]);
    await page.keyboard.press("r");
    await page.getByRole("textbox", { name: "What should be different?" }).fill("No voucher.");
    await page.keyboard.press("Enter");
    await eventually(() => draftOn(page).inputValue()).toBe("We sent you 400 back.");
    expect(app.model.requests.findLast(({ critic }) => !critic).text).toContain("No voucher.");
  });

  test("a wrong category is fixed from the keyboard, which redrafts the reply", async () => {
    await app.open(await app.receive("Pia", "I cannot open the box, so I want my money back."));
    await page.keyboard.press("c");
    await page.getByRole("option", { name: "refund" }).waitFor();
    await page.keyboard.press("1");
    await eventually(() => draftOn(page).inputValue()).toBe("Hello Pia, your refund is on its way.");
    expect((await app.conversationWith("Pia")).run.trace[0]).toMatchObject({ category: "refund", rung: "person" });
  });

  test("on a phone, in Czech, a forward is read and approved; a viewer can only read", async () => {
    const nora = await app.receive("Nora", "Please send an invoice.");
    const viewer = await app.colleague({ name: "Vera", role: "viewer" });
    await app.open(nora, viewer);
    await viewer.getByText("Your role can read mail").waitFor();
    expect(await draftOn(viewer).isEditable()).toBe(false);
    await viewer.close();

    const phone = await app.colleague(
      { name: "Jana", role: "approver" },
      { viewport: PHONE, locale: "cs-CZ", hasTouch: true, colorScheme: "dark" },
    );
    await phone.goto("/");
    await phone.getByRole("link", { name: /Nora/ }).tap();
    await phone.getByRole("region", { name: "Přeposlání" }).getByText("accounts@shop.example").waitFor();
    expect(await axeFindings(phone)).toEqual([]);
    expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    await button(phone, "Schválit").tap();
    await phone.getByText("Vše je vyřízeno").waitFor();
    await eventually(() => statusOf("Nora")).not.toBe("pending");
    await phone.close();
  });

  test("a webhook shows its address and exact body, and a mailbox that goes offline shows on every page", async () => {
    await app.open(await app.receive("Rita", "Do you sell wholesale?"));
    await page.getByRole("region", { name: "Webhook" }).getByText("https://sales.shop.example/leads").waitFor();
    expect(await page.getByRole("region", { name: "What is sent" }).innerText()).toContain("rita@example.com");
    expect(await draftOn(page).count()).toBe(0);

    await app.imap.goOffline();
    await page.getByRole("link", { name: "Flows" }).click();
    await page.getByRole("alert").getByText("support@shop.example last synced").waitFor();
    await app.imap.goOnline();
  });
});
