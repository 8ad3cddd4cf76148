import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { describe } from "vitest";
import { ADMINISTRATOR, startServer } from "./server.ts";

const firstOf = (...commands) =>
  process.env.CHROMIUM_PATH ||
  spawnSync("sh", ["-c", commands.map((name) => `command -v ${name}`).join(" || ")], {
    encoding: "utf8",
  }).stdout.trim();
const CHROMIUM = firstOf("chromium", "chromium-browser", "google-chrome");
/** It takes a quarter less time, but lacks the features that a test switches on with `browserArgs`. */
const HEADLESS_SHELL = firstOf("chromium-headless-shell");

export const WIDE = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** `describe` for tests that need Chromium. Without it they are skipped by name, and in CI they fail. */
export function describeInBrowser(title, tests) {
  if (CHROMIUM) return describe(title, tests);
  const advice = `"${title}" needs Chromium: install it (apt-get install chromium) or set CHROMIUM_PATH.`;
  if (process.env.CI === "true") throw new Error(advice);
  console.warn(`Skipped: ${advice}`);
  return describe.skip(title, tests);
}

/**
 * The real server and a browser whose `page` is signed in as the first administrator.
 * Takes `startServer`'s options, and Playwright's for the page, such as `viewport`, `locale` and `colorScheme`.
 */
export async function startBrowser({ env, args, data, signIn = true, browserArgs = [], ...pageOptions } = {}) {
  const server = await startServer({ env, args, data });
  const browser = await chromium.launch({
    executablePath: (browserArgs.length === 0 && HEADLESS_SHELL) || CHROMIUM,
    args: ["--disable-background-networking", "--disable-component-update", "--no-pings", ...browserArgs],
  });
  /** Uncaught errors and Content-Security-Policy violations, from every page. */
  const errors = [];

  /** A page with cookies of its own, signed out. */
  async function newPage(options = {}) {
    const context = await browser.newContext({ baseURL: server.url, viewport: WIDE, locale: "en-GB", ...options });
    context.setDefaultTimeout(process.env.SORTROOM_DEV ? 90_000 : 30_000);
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on(
      "console",
      (line) => /Content.Security.Policy.*script-src/.test(line.text()) && errors.push(line.text()),
    );
    return withKeysInTurn(untilInteractive(await context.newPage()));
  }

  async function joinAt(link, account, page) {
    const token = new URL(link).searchParams.get("token");
    await post(page, "/api/auth/join", { ...account, token });
    return page;
  }

  const page = await newPage(pageOptions);
  if (signIn && server.link) await joinAt(server.link, ADMINISTRATOR, page);
  else if (signIn) await post(page, "/api/auth/sign-in/email", ADMINISTRATOR);
  /** Runs an operation as the person signed in on `page`, or on another page. */
  const call = (name, input = {}, as = page) => post(as, `/api/call/${name}`, input);

  return {
    ...server,
    page,
    errors,
    newPage,
    call,
    /** Invites a colleague and returns a page on which they are signed in. */
    async colleague({ name, role, mailboxIds = null }, options = {}) {
      const { link } = await call("invitePerson", { email: `${name.toLowerCase()}@shop.example`, role, mailboxIds });
      return joinAt(link, { name, password: ADMINISTRATOR.password }, await newPage(options));
    },
    async stop() {
      await browser.close();
      await server.stop();
    },
  };
}

/** The browser's load event can come before React has taken over, and until then the page is inert. */
function untilInteractive(page) {
  for (const method of ["goto", "reload"]) {
    const load = page[method].bind(page);
    page[method] = async (...given) => {
      const response = await load(...given);
      if (!given.at(-1)?.waitUntil) await page.locator("body > [inert]").waitFor({ state: "detached" });
      return response;
    };
  }
  return page;
}

/** A click waits for its target, but a key for nothing. So it waits for the frame and the tasks that the page has queued. */
function withKeysInTurn(page) {
  for (const method of ["press", "type", "down"]) {
    const send = page.keyboard[method].bind(page.keyboard);
    page.keyboard[method] = async (...given) => {
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
      return send(...given);
    };
  }
  return page;
}

/** Until the next page loads, toasts and offers to undo do not run out, however slow the machine. */
export function keepToasts(page) {
  return page.evaluate(() => {
    const later = setTimeout;
    window.setTimeout = (work, delay, ...rest) => later(work, delay >= 2000 ? 600_000 : delay, ...rest);
  });
}

async function post(page, path, data) {
  const response = await page.request.post(path, { data });
  if (!response.ok()) throw new Error(`${path} answered ${response.status()}: ${await response.text()}`);
  return response.json();
}

/** Serious and critical accessibility findings, as lines to compare with `[]`. */
export async function axeFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(async () => {
    // Text that is fading has too little contrast, and a toast may begin to fade at any moment.
    const still = new CSSStyleSheet();
    still.replaceSync("*, ::before, ::after { transition: none !important; animation: none !important }");
    document.adoptedStyleSheets.push(still);
    const results = await window.axe.run({ iframes: false, resultTypes: ["violations"] });
    document.adoptedStyleSheets.pop();
    return results;
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
}

/** Saves the page wide and at phone width, in light and dark, if SCREENSHOTS names a folder. */
export async function screenshots(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  const before = page.viewportSize();
  for (const [size, viewport] of Object.entries({ wide: WIDE, phone: PHONE })) {
    for (const colorScheme of ["light", "dark"]) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`), animations: "disabled" });
    }
  }
  await page.setViewportSize(before);
  await page.emulateMedia({ colorScheme: null });
}
