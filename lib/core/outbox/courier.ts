import { SECOND } from "#platform/base/time.ts";
import { connectSmtp, type SmtpAccount, type SmtpLine } from "./smtp.ts";

const DEFAULT_CONNECTIONS = 4;
/** Shorter than servers' own time-outs, so that a kept line is still alive. */
const IDLE_CLOSE = 20 * SECOND;

/** Keeps a mailbox's SMTP connections open between sends. */
export function openCourier() {
  let lines: SmtpLine[] = [];
  let ceiling = Number.POSITIVE_INFINITY;
  let idle: NodeJS.Timeout | undefined;

  function close() {
    clearTimeout(idle);
    for (const line of lines.splice(0)) line.close();
    ceiling = Number.POSITIVE_INFINITY;
  }

  return {
    close,
    /** At least one open line, and up to `wanted`. Call `rest` when done with them. */
    async lines(account: SmtpAccount, wanted: number): Promise<SmtpLine[]> {
      clearTimeout(idle);
      lines = lines.filter((line) => line.open);
      // One first, so that a wrong password is tried once.
      if (lines.length === 0) lines.push(await connectSmtp(account));
      const target = Math.min(wanted, account.connections ?? DEFAULT_CONNECTIONS, ceiling);
      const more = await Promise.allSettled(Array.from({ length: target - lines.length }, () => connectSmtp(account)));
      for (const attempt of more) if (attempt.status === "fulfilled") lines.push(attempt.value);
      if (lines.length < target) ceiling = lines.length;
      return lines;
    },
    rest() {
      clearTimeout(idle);
      idle = setTimeout(close, IDLE_CLOSE);
    },
  };
}
