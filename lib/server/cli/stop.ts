import { log } from "#platform/base/log.ts";
import { SECOND } from "#platform/base/time.ts";

/** Inside the 30 seconds that Kubernetes and the compose file allow. Whatever is cut short resumes at the next start. */
const LONGEST_STOP = 25 * SECOND;

/** Call it before starting anything: a signal during start-up is then kept until there is something to stop. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      // Repeats are ignored, since one Ctrl+C arrives from the terminal, from npm and from the launcher.
      process.on(signal, () => {
        setTimeout(() => {
          log.error("gave up waiting for a clean stop");
          process.exit(1);
        }, LONGEST_STOP);
        resolve();
      });
    }
  });
}
