import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { startInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { calling, replyingWith, sortingInto } from "../support/model-server.ts";
import { pdfOf } from "../support/pdf.ts";

const FLOW = {
  format: 1,
  name: "Shop",
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { advice: { keywords: ["advice"], next: "answer" }, hours: {} } },
    answer: { kind: "agent", instructions: "Answer from the knowledge base." },
  },
};

function script({ model, user, text, tools, results }) {
  if (tools.length === 0) return sortingInto(model === "scripted" && !user.includes("advice") ? "hours" : "advice");
  if (text.includes("Mention the voucher")) return replyingWith("You have 30 days, or take a voucher.");
  if (results.length > 0) return replyingWith("You have 30 days.");
  return {
    text: "<think>The returns policy should say.</think>",
    calls: [
      ...calling("search_knowledge", { query: "returning goods" }).calls,
      ...calling("propose_note", { text: "Prefers short answers." }).calls,
    ],
  };
}

describeInBrowser("knowledge, timelines and evals", () => {
  let app = null;
  let page = null;
  const click = (name, role = "button") =>
    page
      .getByRole(role, { name, exact: typeof name === "string" })
      .first()
      .click();
  const shows = (text) => page.getByText(text).first().waitFor();
  const upload = (...files) =>
    page
      .locator("input[type=file]")
      .setInputFiles(files.map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })));
  async function check(name) {
    expect(await axeFindings(page)).toEqual([]);
    if (process.env.SCREENSHOTS) await screenshots(page, name);
  }

  beforeAll(async () => {
    app = await startInbox();
    app.model.script = script;
    const [{ id }] = (await app.call("listFlows")).items;
    const base = (await app.call("getFlow", { id })).revision;
    const { revision } = await app.call("saveFlowDraft", { id, base, definition: FLOW });
    await app.call("publishFlow", { id, revision });
    page = app.page;
  });
  afterEach(() => expect(app.errors).toEqual([]));
  afterAll(() => app?.stop());

  test("a note and uploads become searchable, and a file that needs a person holds up no other", async () => {
    await page.goto("/knowledge");
    await shows("Anyone who writes in can read this");
    await click("New note");
    await page.getByLabel("Title").fill("Returns");
    await page
      .getByLabel("Text", { exact: true })
      .fill("Goods can be returned within 30 days. <b>Postage is yours.</b>");
    await page.keyboard.press("Escape");
    await page.getByRole("dialog", { name: "Discard your changes?" }).getByRole("button", { name: "Cancel" }).click();
    await click("Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await upload(
      ["scan.pdf", pdfOf([Buffer.from("0 0 9 9 re f")])],
      ["doprava.txt", Buffer.from("Z\xe1silky doru\xe8ujeme zdarma.", "latin1")],
      ["warranty.pdf", pdfOf(["Kettles have two years."])],
    );
    await shows("it is probably a scan");
    await shows("Kettles have two years.");
    await check("knowledge");
    await click("Choose the encoding");
    await check("encoding");
    await click(/doručujeme.*windows-1250/);
    await page.getByRole("searchbox").fill("doruceni zasilek");
    await shows("The passage that the agent would get");
    await shows("Zásilky doručujeme zdarma.");
  });

  test("a proposed change shows its author and the difference, and counts once accepted", async () => {
    const note = await app.call("saveKnowledge", { title: "Hours", text: "We open at nine." });
    await app.call("saveKnowledgeDraft", { ...note, text: "We open at ten." });
    await page.goto("/knowledge");
    await shows("Alena Nováková proposes a change");
    expect(await page.locator("del, ins").allTextContents()).toEqual(["nine", "ten"]);
    await check("knowledge-draft");
    await click("Accept");
    await page.getByRole("button", { name: /Hours.*We open at ten/ }).waitFor();
  });

  test("the timeline shows what the agent did, and a rewind with a note gives a new draft", async () => {
    await app.receive("Ada", "Your advice, please: how long do I have to return a teapot?");
    await page.goto(`/runs/${(await app.conversationWith("Ada")).runId}`);
    await shows("The returns policy should say.");
    await page.getByText("search_knowledge").click();
    await shows("<b>Postage is yours.</b>");
    expect(await page.locator("dl").first().textContent()).toMatch(/Model calls4.*Costunknown/);
    await check("timeline");

    await click("Rewind to before “Turn 2”");
    await page.getByLabel("Note for the model").fill("Mention the voucher.");
    await click("Run again");
    await shows("Alena Nováková rewound the run to here.");
    await page.getByText("You have 30 days, or take a voucher.", { exact: true }).waitFor();
    const statuses = async () => (await app.conversationWith("Ada")).drafts.map(({ status }) => status);
    await eventually(statuses).toEqual(["stale", "pending"]);
  });

  test("the agent's proposed note is reworded and accepted, and a skill is added", async () => {
    await page.goto("/knowledge?tab=memory");
    await page.getByRole("region", { name: "Proposed by the agent" }).getByText("Prefers short answers.").waitFor();
    await check("memory");
    await click("Edit");
    await page.getByLabel("What to remember").fill("Prefers very short answers.");
    await click("Save");
    await page.getByRole("region", { name: "In use" }).getByText("Prefers very short answers.").waitFor();

    await click("Skills", "tab");
    await click("New skill");
    await page.getByLabel("Name").fill("Late parcels");
    await page.getByLabel("When to use it").fill("A parcel is late.");
    await page.getByLabel("Instructions").fill("Apologise first.");
    await check("skill");
    await click("Save");
    await page.getByRole("button", { name: /Late parcels/ }).waitFor();
  });

  test("saved and imported cases run against two models, side by side", async () => {
    await app.call("saveCase", { conversationId: (await app.conversationWith("Ada")).id });
    await page.goto("/evals");
    await click(/Cases/, "tab");
    await upload(["cases.csv", "subject;text;category\nSaturday;Can I come on Saturday?;hours\n"]);
    await shows("Cases added: 1.");
    await check("cases");
    await click("From Ada");
    await page.getByLabel("The reply must say").fill("30 days");
    await check("case");
    await click("Save");
    await shows("1 phrase");

    await click("Runs", "tab");
    await click("Run 2 cases");
    await shows("2 of 2 (100%)");
    await page.getByLabel("Model", { exact: true }).fill("openai:cheaper");
    await click("Run 2 cases");
    await shows("Expected “hours”, got “advice”.");
    await eventually(() => page.getByRole("row", { name: /^Passed/ }).textContent()).toBe(
      "Passed2 of 2 (100%)1 of 2 (50%)",
    );
    await check("evals");
    await click("Saturday");
    await page.getByRole("dialog").getByText("You have 30 days.").waitFor();
    await check("result");
  });

  test("a viewer reads all three screens in Czech, and is offered no change", async () => {
    const petr = await app.colleague({ name: "Petr", role: "viewer" }, { locale: "cs-CZ" });
    const { runId } = await app.conversationWith("Ada");
    for (const [path, text] of [
      ["/knowledge", "Zásilky doručujeme zdarma."],
      ["/evals", "Čekalo se „hours“, vyšlo „advice“."],
      [`/runs/${runId}`, "Odpověď pro ada@example.com: čeká na schválení"],
    ]) {
      await petr.goto(path);
      await petr.getByText(text).waitFor();
      expect(await petr.getByRole("button", { name: /Nová poznámka|Nahrát|Spustit|Smazat|Vrátit před/ }).count()).toBe(
        0,
      );
    }
  });
});
