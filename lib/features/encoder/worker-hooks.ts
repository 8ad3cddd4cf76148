import type { WorkerHooks } from "#core/operations/hooks.ts";
import { startPump } from "#platform/base/pump.ts";
import { HOUR } from "#platform/base/time.ts";
import { installed } from "#platform/encoder/installed.ts";

export const encoderHooks: WorkerHooks = {
  /** A mistyped SORTROOM_ENCODER stops the start. A download does not hold it up, and is tried again until it works. */
  async start(store) {
    const encoder = installed(store);
    await encoder.follow();
    const following = startPump("encoder", () => encoder.follow({ again: true }).then(() => 6 * HOUR));
    const unsubscribe = store.subscribe("settings", (key = "encoder") => key === "encoder" && following.wake());
    return async () => {
      unsubscribe();
      await following.stop();
      await encoder.stop();
    };
  },
};
