// Frame times in Chromium while a card, a connection and the canvas itself are dragged in a flow of 200 steps.
import { cpus, loadavg } from "node:os";
import { startBrowser } from "../test/support/browser.ts";
import { editorOn } from "../test/support/canvas.ts";

const STEPS = 200;
const FRAMES = 240;
const KEYS = 30;

/** One sorting step and forty branches, each of which finds, looks up, labels and replies. */
function largeFlow() {
  const kinds = [
    { kind: "extract", fields: { order_number: { type: "order-number" } } },
    { kind: "lookup", table: "orders", column: "order", key: "order_number", as: "order" },
    { kind: "label", label: "Orders" },
    { kind: "reply", template: "Your order is {{ order.status }}." },
    { kind: "mark-read" },
  ];
  const steps = Array.from({ length: STEPS - 1 }, (_, at) => {
    const last = at % kinds.length === kinds.length - 1 || at === STEPS - 2;
    return [`step ${at}`, { ...kinds[at % kinds.length], next: last ? undefined : `step ${at + 1}` }];
  });
  const categories = steps.filter((_, at) => at % kinds.length === 0).map(([next], at) => [`topic ${at}`, { next }]);
  const sort = { kind: "classify", categories: Object.fromEntries(categories) };
  return { format: 1, name: "Large", start: "sort", steps: { sort, ...Object.fromEntries(steps) } };
}

const app = await startBrowser();
try {
  const { page } = app;
  const { button, card, plus } = editorOn(page);
  const { id } = await app.call("createFlow", { definition: largeFlow() });
  await page.goto(`/flows/${id}`);
  await card("sort").waitFor();
  const devtools = await page.context().newCDPSession(page);
  // Counted in the thread's own CPU time, the page's work per frame does not depend on what else the machine runs.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    1000 *
    ((await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);

  async function drag(box: { x: number; y: number; width: number; height: number } | null) {
    if (!box) throw new Error("There is nothing to drag.");
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 20, y, { steps: 3 });
    const before = await busyMs();
    // The page moves the pointer once in every frame. Moves sent from here would wait for each round trip.
    const times = await page.evaluate(
      async ([x, y, frames]) => {
        const stamps = [];
        let redrawn = 0;
        const observer = new MutationObserver(() => redrawn++);
        observer.observe(document.querySelector("[data-canvas]") ?? document, { attributes: true, subtree: true });
        for (let frame = 0; frame <= frames; frame++) {
          stamps.push(await new Promise<number>(requestAnimationFrame));
          const turn = (frame / frames) * 4 * Math.PI;
          const at = { clientX: x + 250 * Math.sin(turn), clientY: y + 60 * (1 - Math.cos(turn)) };
          for (const event of [
            new PointerEvent("pointermove", { ...at, bubbles: true, buttons: 1, pointerId: 1 }),
            new MouseEvent("mousemove", { ...at, bubbles: true, buttons: 1, view: window }),
          ])
            document.body.dispatchEvent(event);
        }
        observer.disconnect();
        if (redrawn < frames / 2) throw new Error("The canvas did not follow the pointer.");
        return stamps.slice(1).map((stamp, at) => stamp - (stamps[at] ?? 0));
      },
      [x, y, FRAMES] as const,
    );
    const work = ((await busyMs()) - before) / FRAMES;
    await page.mouse.move(x, y);
    await page.mouse.up();
    // Letting go where it began counts as a click, which opens the list of steps.
    await page.keyboard.press("Escape");
    times.sort((a: number, b: number) => a - b);
    const ms = (value: number) => Number(value.toFixed(1));
    return {
      "median frame, ms": ms(times[FRAMES / 2]),
      "95th percentile, ms": ms(times[FRAMES * 0.95]),
      "CPU per frame, ms": ms(work),
    };
  }

  const frame = await page.locator("[data-canvas]").boundingBox();
  const rows: Record<string, object> = {};
  for (const view of ["readable", "zoomed out"]) {
    if (view === "zoomed out") await button("Show the whole flow").click();
    const cards = await page.locator("[data-step]").count();
    rows[`${view}: a card`] = { cards, ...(await drag(await card("sort").boundingBox())) };
    rows[`${view}: a connection`] = { cards, ...(await drag(await plus("after sort: topic 20").boundingBox())) };
    rows[`${view}: the canvas`] = { cards, ...(await drag({ ...frame, height: 40, width: frame.width * 0.7 })) };
  }
  await card("step 2").dispatchEvent("click");
  await editorOn(page).field("Label").focus();
  const before = await busyMs();
  await page.keyboard.type("x".repeat(KEYS), { delay: 50 });
  const perKey = ((await busyMs()) - before) / KEYS;

  console.log(`${STEPS} steps on ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
  console.table(rows);
  console.log(`Typing in a step, with all cards in sight: ${perKey.toFixed(1)} ms of CPU per key`);
} finally {
  await app.stop();
}
