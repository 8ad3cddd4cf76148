import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, PHONE, startBrowser, WIDE } from "../support/browser.ts";

const ROUTES = globSync("**/page.tsx", { cwd: join(import.meta.dirname, "../../app") })
  .map((file) => join("/", dirname(file).replace(/\(\w+\)/g, "")))
  .sort();
/** Somebody who is signed in is led away from these. */
const FOR_STRANGERS = ["/sign-in", "/welcome"];

const LOOKS = [
  ["in English and light on a wide screen", { locale: "en-GB", colorScheme: "light", viewport: WIDE }],
  ["in Czech and dark on a phone", { locale: "cs-CZ", colorScheme: "dark", viewport: PHONE, hasTouch: true }],
];

describeInBrowser("every page, with the sample mail", () => {
  let app = null;
  /** Where to go for a route that needs more than its path. */
  let examples = null;

  beforeAll(async () => {
    app = await startBrowser();
    await app.call("addSampleMailbox", { language: "en" });
    const firstIn = async (place) => (await app.call("listConversations", { place })).items[0].id;
    const id = await firstIn("approval");
    const { runId, mailboxId } = await app.call("getConversation", { id });
    const [flow] = (await app.call("listFlows")).items;
    const { link } = await app.call("invitePerson", { email: "petr@shop.example", role: "approver", mailboxIds: null });
    examples = {
      "/inbox": [`/inbox?conversation=${id}`, `/inbox?conversation=${await firstIn("person")}`],
      "/flows/[id]": [`/flows/${flow.id}`],
      "/runs/[id]": [`/runs/${runId}`],
      "/settings/mailboxes/[id]": [`/settings/mailboxes/${mailboxId}`],
      "/welcome": [link],
    };
  });
  afterAll(() => app?.stop());

  test.each(LOOKS)("is accessible, runs cleanly and fits, %s", { timeout: 300_000 }, async (_title, look) => {
    const owner = await app.newPage({ ...look, storageState: await app.page.context().storageState() });
    const stranger = await app.newPage(look);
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
  });
});

async function faultsAt(address, page) {
  const faults = [];
  const calls = new Set();
  const listeners = {
    request: (request) => request.url().includes("/api/call/") && calls.add(request),
    requestfinished: (request) => calls.delete(request),
    requestfailed: (request) => calls.delete(request),
    response: (response) => response.status() >= 500 && faults.push(`${response.status()} from ${response.url()}`),
    // React reports here an error that a boundary caught. The browser's own line for a 4xx answer is no fault.
    console: (line) =>
      line.type() === "error" && !/^Failed to load resource/.test(line.text()) && faults.push(line.text()),
  };
  const response = await page.goto(address, { waitUntil: "commit" });
  for (const [event, listener] of Object.entries(listeners)) page.on(event, listener);
  if (!response.ok()) faults.push(`answered ${response.status()}`);
  // React marks the elements that it has taken over from the server's HTML.
  await page.waitForFunction(() =>
    Object.keys(document.querySelector("h1") ?? {}).some((key) => key.startsWith("__react")),
  );
  await expect
    .poll(async () => (await page.locator("[data-loading]").count()) + calls.size, { interval: 25, timeout: 30_000 })
    .toBe(0);
  faults.push(...(await axeFindings(page)), ...(await page.evaluate(sidewaysScroll)));
  for (const [event, listener] of Object.entries(listeners)) page.off(event, listener);
  return faults;
}

/** The document, and the panes that scroll in its place. Tables, code and rows of tabs scroll sideways by design. */
function sidewaysScroll() {
  const panes = document.querySelectorAll("html, main, [class*=overflow-y-auto]");
  return [...panes]
    .filter((pane) => pane.scrollWidth > pane.clientWidth)
    .map((pane) => `scrolls sideways by ${pane.scrollWidth - pane.clientWidth}px: ${pane.cloneNode().outerHTML}`);
}
