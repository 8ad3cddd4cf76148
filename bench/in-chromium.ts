// Times the inbox in a real browser, from a key or a click until the next draft is painted.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";

/** Between one key and the next, as from a person who barely reads. */
const PAUSE = 400;

export type Measure = (name: string, once: (round: number) => Promise<number>) => Promise<void>;

export async function inChromium(page: Page, measure: Measure) {
  await page.addInitScript(watchForDrafts);
  const shown = () => page.evaluate(() => window.nextDraft);
  await measure("Chromium: load the page afresh", async () => {
    await page.goto("/inbox", { waitUntil: "commit" });
    await page.waitForFunction(() => "nextDraft" in window);
    return shown();
  });
  await measure("Chromium: open the inbox from another screen", async () => {
    await page.getByRole("link", { name: "Flows" }).click();
    await page.getByRole("heading", { name: "Flows", level: 1 }).waitFor();
    await sleep(PAUSE);
    await page.getByRole("link", { name: "To approve" }).click();
    return shown();
  });
  await measure("Chromium: approve and next", async () => {
    await sleep(PAUSE);
    await page.keyboard.press("a");
    return shown();
  });
}

/** Runs in the page. Times from a key, a click or the start of loading until another draft has been painted. */
function watchForDrafts() {
  const draft = () => document.querySelector("textarea[aria-label='Text of the draft']");
  function watch(start: number) {
    const before = draft();
    window.nextDraft = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!draft() || draft() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  }
  watch(0);
  for (const type of ["keydown", "click"]) addEventListener(type, (event) => watch(event.timeStamp), true);
}

declare global {
  interface Window {
    nextDraft: Promise<number>;
  }
}
