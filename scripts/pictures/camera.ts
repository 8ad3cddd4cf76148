import { mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import sharp from "sharp";
import { startBrowser } from "../../test/support/browser.ts";
import { textsIn } from "../../test/support/texts.ts";

const DOCS = join(import.meta.dirname, "../../docs");
const BROWSER_LOCALES = { en: "en-GB", cs: "cs-CZ" };

/** Starts Sortroom and a browser in that language, and gives `scenes` what it takes to use and picture them. */
export async function withCamera(locale, serverOptions, scenes) {
  const texts = await textsIn(locale);
  const app = await startBrowser({
    ...serverOptions,
    locale: BROWSER_LOCALES[locale],
    deviceScaleFactor: 2,
    reducedMotion: "reduce",
  });
  const { page } = app;

  /** Matches what the screens say for this English text, whatever its arguments are. */
  function label(english) {
    const wordings = texts.filter(([text]) => text === english).map(([, own]) => own);
    if (wordings.length === 0) throw new Error(`No screen says "${english}".`);
    const patterns = wordings.map((own) => own.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{.*\}/, ".+"));
    return new RegExp(`^(${patterns.join("|")})$`);
  }

  /** Saves the box around `parts`. */
  async function save(path, parts, margin) {
    await page.mouse.move(0, 0);
    await page.waitForFunction(() => !document.querySelector("[data-loading]") && document.fonts.status === "loaded");
    const clip = await boxAround(parts, margin);
    const shot = await page.screenshot({ clip, animations: "disabled" });
    const file = join(DOCS, path);
    mkdirSync(dirname(file), { recursive: true });
    await sharp(shot).png({ palette: true, colours: 256, dither: 0 }).toFile(file);
    console.log(relative(".", file));
  }

  try {
    await scenes({
      ...app,
      locale,
      label,
      save,
      take: (name, parts, margin = 12) => save(`guide/pictures/${locale}/${name}.png`, parts, margin),
      button: (english) => page.getByRole("button", { name: label(english) }),
      resize: (width, height) => page.setViewportSize({ width, height }),
    });
  } finally {
    await app.stop();
  }
}

/** Waits until they have stopped moving, as the flow's canvas does for a moment. */
async function boxAround(parts, margin) {
  const boxes = [];
  for (const part of parts) {
    await (await part.elementHandle()).waitForElementState("stable");
    boxes.push(await part.boundingBox());
  }
  const [x, y] = ["x", "y"].map((edge) => Math.min(...boxes.map((box) => box[edge])) - margin);
  const right = Math.max(...boxes.map((box) => box.x + box.width)) + margin;
  const bottom = Math.max(...boxes.map((box) => box.y + box.height)) + margin;
  return { x, y, width: right - x, height: bottom - y };
}
