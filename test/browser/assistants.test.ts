import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { replyTo, withTools } from "../support/assistant.ts";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { editorOn } from "../support/canvas.ts";
import { draftOn, startInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { ADMINISTRATOR } from "../support/server.ts";

const toolsOn = (page) =>
  page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name).sort());

/** Calls a tool as the browser's assistant would, and gives `{failed}` if the page reports a failure. */
const useOn = (page, name, input = {}) =>
  page.evaluate(
    async ([name, input]) => {
      const tools = await document.modelContext.getTools();
      const use = (wanted, given) =>
        document.modelContext
          .executeTool(
            tools.find((tool) => tool.name === wanted),
            given,
          )
          .then(JSON.parse);
      return use(name, input).catch(async () => ({ failed: (await use("why_it_failed", {})).lastFailure }));
    },
    [name, input],
  );

/** Holds the page's next call of a tool on its way to the server. */
async function holdCall(page, name) {
  const { promise: arrived, resolve } = Promise.withResolvers();
  await page.route(`**/api/page-tools/${name}`, resolve, { times: 1 });
  return { arrived };
}

describeInBrowser("assistants", () => {
  let app = null;
  beforeAll(async () => {
    app = await startInbox({ browserArgs: ["--enable-features=WebMCP,WebMCPTesting"] });
  }, 400_000);
  afterEach(() => expect(app.errors).toEqual([]));
  afterAll(() => app?.stop());

  test("the official client goes from the bare address to a draft, which a person approves", async () => {
    const home = createServer((_request, response) => response.end("Connected")).listen(0, "127.0.0.1");
    onTestFinished(() => void home.close());
    await once(home, "listening");
    const redirectUrl = `http://127.0.0.1:${home.address().port}/callback`;
    const kept = {};
    const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
    const authProvider = {
      redirectUrl,
      clientMetadata: { client_name: "Claude", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
      clientInformation: () => kept.client,
      saveClientInformation: keep("client"),
      tokens: () => kept.tokens,
      saveTokens: keep("tokens"),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: keep("verifier"),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: keep("discovery"),
      invalidateCredentials: () => keep("tokens")(undefined),
      redirectToAuthorization: keep("consent"),
    };
    const transport = () => new StreamableHTTPClientTransport(new URL("/mcp", app.url), { authProvider });
    const client = () => new Client({ name: "Claude", version: "1" }, { versionNegotiation: { mode: "auto" } });
    const first = transport();
    await expect(client().connect(first)).rejects.toThrow(UnauthorizedError);

    const page = await app.newPage();
    onTestFinished(() => page.close());
    await page.goto(kept.consent.href);
    await page.getByText("/mcp/public").waitFor();
    await page.getByLabel("E-mail address").fill(ADMINISTRATOR.email);
    await page.getByLabel("Password", { exact: true }).fill(ADMINISTRATOR.password);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Connect Claude?" }).waitFor();
    await page.getByText(`Access goes to ${new URL(redirectUrl).host}`).waitFor();
    expect(await page.getByLabel("support@shop.example").isChecked()).toBe(true);
    expect(await axeFindings(page)).toEqual([]);
    if (process.env.SCREENSHOTS) await screenshots(page, "consent");
    await page.getByLabel("Draft flows and knowledge").uncheck();
    await page.getByRole("button", { name: "Allow" }).click();
    await page.waitForURL(`${redirectUrl}?*`);
    await first.finishAuth(new URL(page.url()).searchParams);
    expect(kept.tokens.scope).toBe("read draft");

    const assistant = withTools(client());
    await assistant.connect(transport());
    onTestFinished(() => assistant.close());
    await app.receive("Ada", "A refund, please.");
    const [{ conversation }] = (await assistant.use("list_waiting")).items;
    const read = await assistant.use("read_conversation", { conversation });
    const { link } = await assistant.use("save_reply_draft", replyTo(read, "Hello Ada, your refund left today."));
    expect(app.sentTo("Ada")).toEqual([]);

    await page.goto(link);
    await page.getByRole("heading", { name: /Claude \(Alena Nováková\)/ }).waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "assistant-draft");
    await page.getByRole("button", { name: /^Approve/ }).click();
    await eventually(() => app.sentTo("Ada")).toMatchObject([{ text: expect.stringContaining("left today") }]);

    await page.goto("/settings/assistants");
    await page.getByText("1 of 1").waitFor();
    await page.getByText("3 calls").click();
    expect(await axeFindings(page)).toEqual([]);
    if (process.env.SCREENSHOTS) await screenshots(page, "assistants");
    await page.getByRole("button", { name: "Disconnect" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
    await page.getByText("No assistant is connected").waitFor();
    await expect(assistant.use("list_waiting")).rejects.toThrow(UnauthorizedError);

    await page.goto(kept.consent.href);
    await page.getByRole("button", { name: "Decline" }).click();
    await page.waitForURL(`${redirectUrl}?error=access_denied*`);
    kept.consent.searchParams.set("redirect_uri", "https://elsewhere.example/");
    await page.goto(kept.consent.href);
    await page.getByText("did not register this redirect URI").waitFor();
  });

  test("in a Czech inbox, a WebMCP draft appears once it is stored, and no failure passes for success", async () => {
    const page = await app.colleague({ name: "Petr", role: "approver" }, { locale: "cs" });
    onTestFinished(() => page.close());
    await app.open(await app.receive("Bob", "When are you open?"), page);
    await eventually(() => toolsOn(page)).toContain("save_reply_draft");
    const save = async (text) => {
      const { conversation: _, ...input } = replyTo(await useOn(page, "read_conversation"), text);
      return useOn(page, "save_reply_draft", input);
    };
    const stored = async () => (await app.conversationWith("Bob")).drafts.at(-1);
    expect(await useOn(page, "save_reply_draft", { text: 7 })).toEqual({
      failed: expect.stringContaining("bad-input"),
    });

    let held = await holdCall(page, "save_reply_draft");
    let answer = null;
    const saving = save("From nine.").then((result) => (answer = result));
    const slow = await held.arrived;
    await useOn(page, "list_waiting");
    expect([answer, await draftOn(page).inputValue()]).toEqual([null, "We are open from 9 to 5."]);
    await slow.continue();
    expect((await saving).outcome).toContain("not sent, and waits for a person's approval");
    await eventually(() => draftOn(page).inputValue()).toBe("From nine.");
    expect(await stored()).toMatchObject({ author: { kind: "assistant" }, origins: expect.arrayContaining(["model"]) });

    held = await holdCall(page, "save_reply_draft");
    const cutOff = save("Never arrives.");
    await (await held.arrived).abort();
    expect((await cutOff).failed).toContain("may or may not have been stored");

    held = await holdCall(page, "save_reply_draft");
    const tooLate = save("For a draft that is gone.");
    const late = await held.arrived;
    await app.call("rejectDraft", await stored());
    await late.continue();
    expect((await tooLate).failed).toContain("draft-gone");

    await app.open(await app.receive("Cyril", "My refund?"), page);
    await eventually(() => toolsOn(page)).toContain("save_reply_draft");
    await draftOn(page).fill("Petr's own words");
    expect((await save("The assistant's")).failed).toContain("person-edited");
    expect(await draftOn(page).inputValue()).toBe("Petr's own words");

    await page.getByRole("link", { name: "Znalosti" }).click();
    await eventually(() => toolsOn(page)).toEqual([]);
  });

  test("a WebMCP change appears on the canvas unpublished, and the person can undo it", async () => {
    const { page } = app;
    const [{ id }] = (await app.call("listFlows")).items;
    await page.goto(`/flows/${id}`);
    await eventually(() => toolsOn(page)).toContain("save_flow_draft");
    expect(await toolsOn(page)).not.toContain("save_reply_draft");
    const { revision, steps, problems } = await useOn(page, "read_flow");
    const linked = { "hours-reply": { ...steps["hours-reply"], next: "tag" } };
    const add = (tag) => useOn(page, "save_flow_draft", { revision, steps: { ...linked, tag } });
    expect((await add({ kind: "teleport" })).failed).toContain("unknown-kind");
    expect(await add({ kind: "label", label: "Hours" })).toMatchObject({ publishedVersion: 1, problems });
    const card = editorOn(page).card("tag");
    await card.waitFor();
    await page.getByText("WebMCP (Alena Nováková)").waitFor();
    if (process.env.SCREENSHOTS) await screenshots(page, "assistant-flow");
    await page.keyboard.press("ControlOrMeta+z");
    await card.waitFor({ state: "detached" });
  });
});
