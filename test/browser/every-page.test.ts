import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { axeFindings, describeInBrowser, PHONE, startBrowser, WIDE } from "../support/browser.ts";

const ROUTES = globSync("**/page.tsx", { cwd: join(import.meta.dirname, "../../app") })
  .map((file) => join("/", dirname(file).replace(/\(\w+\)/g, "")))
  .sort();
/** Somebody who is signed in is led away from these. */
const FOR_STRANGERS = ["/sign-in", "/welcome"];

const LOOKS = [
  [
    "in English and light on a wide screen",
    { locale: "en-GB", colorScheme: "light", viewport: WIDE, timezoneId: "Asia/Tokyo" },
  ],
  ["in Czech and dark on a phone", { locale: "cs-CZ", colorScheme: "dark", viewport: PHONE, hasTouch: true }],
];

describeInBrowser("every page, with the sample mail", () => {
  let app = null;
  /** Where to go for a route that needs more than its path. */
  let examples = null;

  beforeAll(async () => {
    app = await startBrowser();
    await app.call("addSampleMailbox", { language: "en" });
    await vi.waitUntil(async () => (await app.call("listDecisions")).complete, { timeout: 30_000 });
    const firstIn = async (place) => (await app.call("listConversations", { place })).items[0].id;
    const id = await firstIn("approval");
    const { runId, mailboxId } = await app.call("getConversation", { id });
    const [flow] = (await app.call("listFlows")).items;
    const { link } = await app.call("invitePerson", { email: "petr@shop.example", role: "approver", mailboxIds: null });
    examples = {
      "/inbox": ["/inbox", `/inbox?conversation=${id}`, `/inbox?conversation=${await firstIn("person")}`],
      "/insights": ["/insights", "/insights?tab=proposals", "/insights?tab=earned"],
      "/knowledge": ["/knowledge", "/knowledge?tab=memory", "/knowledge?tab=skills"],
      "/help/[[...page]]": ["/help", "/help/reference/steps"],
      "/flows/[id]": [`/flows/${flow.id}`],
      "/runs/[id]": [`/runs/${runId}`],
      "/settings/mailboxes/[id]": [`/settings/mailboxes/${mailboxId}`],
      "/welcome": [link],
    };
  });
  afterAll(() => app?.stop());

  test.each(LOOKS)(
    "comes with its data, is accessible, runs cleanly and fits, %s",
    { timeout: 300_000 },
    async (_title, look) => {
      const owner = await app.newPage({ ...look, storageState: await app.page.context().storageState() });
      const stranger = await app.newPage(look);
      await Promise.all([owner, stranger].map((page) => page.addInitScript(holdCalls)));
      const faults = [];
      for (const route of ROUTES) {
        for (const address of examples[route] ?? [route]) {
          expect(address, "A route with a parameter needs an example").not.toContain("[");
          const found = await faultsAt(address, FOR_STRANGERS.includes(route) ? stranger : owner);
          faults.push(...[...found, ...app.errors.splice(0)].map((fault) => `${route}: ${fault}`));
        }
      }
      expect(ROUTES).toContain("/settings/data");
      expect(faults).toEqual([]);
      await Promise.all([owner.close(), stranger.close()]);
    },
  );

  test("takes no input until its scripts have loaded, with an account or without", async () => {
    const stranger = await app.newPage();
    for (const [page, address] of [
      [app.page, "/inbox"],
      [stranger, "/sign-in"],
      [stranger, examples["/welcome"][0]],
    ]) {
      const html = await (await page.request.get(address)).text();
      const inert = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("[inert] main") !== null;
      expect(await stranger.evaluate(inert, html), address).toBe(true);
    }
    await stranger.close();
  });

  test("holds only what its reader may see, is kept by no cache, and shows a refusal", async () => {
    const petra = await app.colleague({ name: "Petra", role: "viewer", mailboxIds: [] });
    const [{ subject }] = (await app.call("listConversations", { place: "approval" })).items;
    const [own, hers] = [await app.page.request.get("/inbox"), await petra.request.get(examples["/inbox"][1])];
    expect(await own.text()).toContain(subject);
    expect(own.headers()["cache-control"]).toMatch(/private.*no-store/);
    expect(await hers.text()).not.toContain(subject);
    await petra.goto("/settings/team");
    await petra.getByText("Ask an administrator.").waitFor();
    await petra.close();
  });

  test("shows a change that was made after it was rendered, in the browser's time zone", async () => {
    const page = await app.newPage({ timezoneId: "Asia/Tokyo", storageState: await app.page.context().storageState() });
    await page.route("/settings/snippets", async (route) => {
      const response = await route.fetch();
      await app.call("saveSnippet", { name: "Late greeting", text: "Hello" });
      await route.fulfill({ response });
    });
    await page.goto("/settings/snippets");
    await page.getByText("Late greeting").waitFor();

    await page.goto("/settings/audit");
    const time = page.locator("time").first();
    const at = new Date(await time.getAttribute("datetime"));
    expect(await time.innerText()).toContain(
      at.toLocaleTimeString("en-GB", { timeStyle: "short", timeZone: "Asia/Tokyo" }),
    );
    await page.close();
  });

  test("does not bring back its first data when the reader goes back to it", async () => {
    const { page } = app;
    await page.goto(examples["/inbox"][2].replace("?", "?place=person&"));
    const id = new URL(page.url()).searchParams.get("conversation");
    const pane = page.getByRole("region", { name: "Conversation" });
    const subject = await pane.getByRole("heading", { level: 2 }).innerText();
    expect(subject).toBe((await app.call("getConversation", { id })).subject);
    await page.getByRole("link", { name: "Flows" }).click();
    await page.getByRole("heading", { name: "Flows", level: 1 }).waitFor();
    await page.route("/api/call/getConversation", () => {});
    await page.goBack();
    await pane.locator("[data-loading]").waitFor();
    await page.unrouteAll();
  });
});

async function faultsAt(address, page) {
  const faults = [];
  const listeners = {
    response: (response) => response.status() >= 500 && faults.push(`${response.status()} from ${response.url()}`),
    // React reports here an error that a boundary caught. The browser's own line for a 4xx answer is no fault.
    console: (line) =>
      line.type() === "error" && !/^Failed to load resource/.test(line.text()) && faults.push(line.text()),
  };
  const response = await page.goto(address, { waitUntil: "commit" });
  for (const [event, listener] of Object.entries(listeners)) page.on(event, listener);
  if (!response.ok()) faults.push(`answered ${response.status()}`);
  // React marks the elements that it has taken over from the server's HTML. It takes a page of the manual whole.
  await page.waitForFunction(() =>
    Object.keys(document.querySelector("h1:not(article > *), article:has(> h1)") ?? {}).some((key) =>
      key.startsWith("__react"),
    ),
  );
  await page.locator("body > [inert]").waitFor({ state: "detached" });
  const first = await page.evaluate(linesShown);
  const html = await page.evaluate(textOf, await response.text());
  await page.evaluate(() => window.calls.release());
  await page.waitForFunction(() => window.calls.open === 0 && !document.querySelector("[data-loading]"));
  // Times move on, and the server's HTML leaves them out.
  for (const line of (await page.evaluate(linesShown)).filter((line) => !/\d/.test(line))) {
    if (!first.includes(line)) faults.push(`needed a call for "${line}"`);
    else if (!html.includes(line)) faults.push(`has no "${line}" in its HTML`);
  }
  faults.push(...(await axeFindings(page)), ...(await page.evaluate(sidewaysScroll)));
  for (const [event, listener] of Object.entries(listeners)) page.off(event, listener);
  return faults;
}

/** Holds a page's calls until `calls.release()`. Playwright's routing would switch off the cache of scripts. */
function holdCalls() {
  const { promise: released, resolve: release } = Promise.withResolvers();
  const { fetch } = window;
  window.calls = { open: 0, release };
  window.fetch = async (...request) => {
    if (!String(request[0]).startsWith("/api/")) return fetch(...request);
    window.calls.open++;
    try {
      const response = await released.then(() => fetch(...request));
      await response.clone().arrayBuffer();
      return response;
    } finally {
      window.calls.open--;
    }
  };
}

/** The document, and the panes that scroll in its place. Tables, code and rows of tabs scroll sideways by design. */
function sidewaysScroll() {
  const panes = document.querySelectorAll("html, main, [class*=overflow-y-auto]");
  return [...panes]
    .filter((pane) => pane.scrollWidth > pane.clientWidth)
    .map((pane) => `scrolls sideways by ${pane.scrollWidth - pane.clientWidth}px: ${pane.cloneNode().outerHTML}`);
}

/** The texts in sight, but for the canvas, which only a browser can lay out. */
function linesShown() {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const lines = [];
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (parentElement.checkVisibility() && !parentElement.closest(":has(> [data-canvas])")) lines.push(data.trim());
  }
  return lines;
}

function textOf(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const script of body.querySelectorAll("script")) script.remove();
  return body.textContent;
}
