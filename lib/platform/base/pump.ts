import { channel } from "node:diagnostics_channel";
import { log } from "./log.ts";
import { backOff, MINUTE, SECOND } from "./time.ts";

export interface Pump {
  /** Asks for a pass. Wishes made during one are merged into one more. */
  wake(): void;
  /** Resolves once the pass under way has ended. */
  stop(): Promise<void>;
}

/** Tells whoever watches the process which background task is at work, and until when. */
const activity = channel("sortroom:pump");

/** Runs `pass` one at a time: now, when woken, and after the delay that it returns. A failed pass backs off. */
export function startPump(name: string, pass: () => Promise<number>): Pump {
  let running: Promise<void> | undefined;
  let wanted = false;
  let stopped = false;
  let failures = 0;
  let timer: NodeJS.Timeout | undefined;

  async function drain() {
    let delay = 0;
    while (wanted && !stopped) {
      wanted = false;
      try {
        delay = await pass();
        failures = 0;
      } catch (error) {
        log.error({ error, task: name }, "background task failed");
        delay = backOff(failures++, SECOND, MINUTE / 2);
        break;
      }
    }
    running = undefined;
    if (!stopped) timer = setTimeout(wake, Math.max(0, delay));
  }

  function wake() {
    wanted = true;
    clearTimeout(timer);
    if (running) return;
    running = Promise.resolve().then(drain);
    activity.publish({ name, ended: running });
  }

  wake();
  return {
    wake,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await running;
    },
  };
}
