import { expect, test } from "vitest";
import { axeFindings, describeInBrowser, keepToasts, PHONE, screenshots } from "../support/browser.ts";
import { withInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { replyingWith } from "../support/model-server.ts";

const HOURS = "When are you open (on Saturdays)?";
const ADDRESS = "Please change my delivery address to Brno.";
const REFUND = "I want a refund for the lamp.";
const TOPICS = { [HOURS]: "hours", [REFUND]: "refund", [ADDRESS]: "none of these" };

describeInBrowser("a mail's requests", () => {
  let app = null;
  let page = null;
  const marks = (within = page) => within.locator("mark").allTextContents();
  const draftOn = () => page.getByRole("textbox", { name: "Text of the draft" }).inputValue();
  const placeOf = (name) => eventually(async () => (await app.conversationWith(name)).place);

  withInbox(async (started) => {
    [app, page] = [started, started.page];
    // The flow's Otherwise leads nowhere, so its agent gets only what a person gives it.
    const { id } = (await app.call("listFlows")).items[0];
    const { definition, revision } = await app.call("getFlow", { id });
    definition.steps["open-case"].servers = [];
    await app.call("publishFlow", {
      id,
      revision: (await app.call("saveFlowDraft", { id, definition, base: revision })).revision,
    });
    app.model.script = ({ tools, user }) => {
      if (tools.length > 0) return replyingWith("We are open on Saturdays too, from 9.");
      const read = user.replace(/\s+/g, " ").replace(/PS.*/, "");
      const quotes = Object.keys(TOPICS).filter((words) => read.includes(words));
      const [category, ...also] = quotes.map((words) => TOPICS[words]);
      return { json: { category, also, quotes, urgent: read.includes("today"), reason: "It names what it wants." } };
    };
  });

  test("are marked, and an open one stays in view after sending until it is settled", async () => {
    const text = `Hello,\n\n${HOURS} I need it today. ${ADDRESS.replace("delivery ", "delivery\n")}\n\nAda`;
    const ada = await app.receive("Ada", text, { subject: REFUND });
    await app.open(ada);
    expect((await marks()).map((mark) => mark.replace(/\s+/g, " "))).toEqual([
      `2${REFUND}`,
      `1${HOURS}`,
      `3${ADDRESS}`,
    ]);
    await page.locator("li a[aria-current]").getByText("Open request").waitFor();
    await page.getByText("In a hurry").waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "requests-partial");

    await app.approveAtOnce(ada.drafts[0]);
    await placeOf("Ada").toBe("person");
    await page.goto(`/runs/${ada.runId}`);
    await page.getByText("Request 2 · refund").waitFor();
    await screenshots(page, "requests-run");
    await app.open(ada);
    await screenshots(page, "requests-sent");
    await keepToasts(page);
    await page.keyboard.press("s");
    await page.getByRole("option", { name: /^Settle/ }).waitFor();
    await page.keyboard.press("3");
    await page.getByText("The request is settled").waitFor();
    await placeOf("Ada").toBe("done");
    await page.keyboard.press("z");
    await placeOf("Ada").toBe("person");
  });

  test("are marked in HTML too, and one that was written into the draft is settled by the same key that approves", async () => {
    const html = `<p>${HOURS}</p><p>Please change my <b>delivery address</b>\n to Brno. Thanks!</p>`;
    await app.open(await app.receive("Bob", html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
    await page.getByRole("button", { name: "Formatted" }).click();
    await eventually(async () => (await marks(page.frameLocator("iframe"))).join("|")).toBe(
      `${HOURS}|Please change my |delivery address|\n to Brno.`,
    );
    await page.keyboard.press("e");
    await page.keyboard.type(" The address is changed.");
    await screenshots(page, "requests-html");
    await page.keyboard.press("Control+Shift+Enter");
    await eventually(async () => (await app.conversationWith("Bob")).drafts[0]).toMatchObject({
      text: "We are open from 9 to 5. The address is changed.",
      notes: { settles: [1] },
    });
  });

  test("a missed one is added, and a template's draft is given to the agent with a note", async () => {
    await app.open(await app.receive("Cyril", `${HOURS}\nPS. I would like my money back.`));
    expect(await marks()).toEqual([]);
    await screenshots(page, "requests-ordinary");
    await page.keyboard.press("f");
    await page.getByRole("button", { name: "Add a request" }).click();
    await page.getByLabel("Category of request 2").selectOption("refund");
    await page.getByLabel("Words of request 2").selectOption("I would like my money back.");
    await screenshots(page, "requests-fix");
    await page.keyboard.press("Control+Enter");
    await eventually(draftOn).toContain("refund is on its way");

    await page.keyboard.press("r");
    await page.getByText("No model wrote this").waitFor();
    await screenshots(page, "requests-redo");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.keyboard.press("g");
    await page.getByRole("textbox", { name: "Note for the agent" }).fill("Mention Saturdays.");
    await screenshots(page, "requests-agent");
    await page.keyboard.press("Enter");
    await eventually(draftOn).toContain("on Saturdays too");
    expect(app.model.requests.findLast(({ tools }) => tools.length > 0).text).toContain("Mention Saturdays.");
  });

  test("on a phone, in Czech, a tick says that the reply answers one", async () => {
    const dora = await app.receive("Dora", `${HOURS} ${ADDRESS}`);
    const phone = await app.colleague({ name: "Petr", role: "approver" }, { viewport: PHONE, locale: "cs-CZ" });
    await app.open(dora, phone);
    await phone.getByLabel("Moje odpověď to řeší").check();
    await screenshots(phone, "requests-czech");
    await phone.getByRole("button", { name: "Schválit", exact: true }).click();
    await eventually(async () => (await app.conversationWith("Dora")).drafts[0].notes.settles).toEqual([1]);
    expect(app.errors).toEqual([]);
  });
});
