import { SECOND } from "#platform/base/time.ts";

const WIDTH = 24;

/** On standard error: a bar in a terminal, and a line every few seconds in a log. */
export function progressBar(output = process.stderr) {
  const interval = output.isTTY ? 100 : 5 * SECOND;
  let share = 0;
  let mails = 0;
  let drawnAt = performance.now();
  let visible = false;
  let wanted = false;

  function hide() {
    if (visible) output.write("\r\x1b[K");
    visible = false;
  }

  return {
    set(doneBytes: number, totalBytes: number) {
      share = totalBytes > 0 ? doneBytes / totalBytes : 1;
    },
    count: () => void mails++,
    hide,
    show() {
      const due = performance.now() - drawnAt >= interval;
      // A bar that made way for a row comes back at once, or it would flicker.
      if (!due && (visible || !wanted)) return;
      drawnAt = performance.now();
      const text = `${Math.floor(share * 100)}%, ${mails} mails`;
      if (!output.isTTY) return void output.write(`${text}\n`);
      output.write(`\r${"█".repeat(Math.round(share * WIDTH)).padEnd(WIDTH, "░")} ${text}\x1b[K`);
      visible = wanted = true;
    },
  };
}
