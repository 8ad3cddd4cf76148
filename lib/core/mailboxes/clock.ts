import { setTimeout as sleep } from "node:timers/promises";
import type { ImapFlow } from "imapflow";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
import { BY_UID, confirmed } from "./imap.ts";
import type { Listed } from "./listing.ts";

/** Servers count in whole seconds, and cannot be asked about less than one. */
const YOUNGEST = 2 * SECOND;
const OLDEST = 30 * 365 * DAY;

/**
 * How far the server's clock is ahead of this machine's. IMAP never tells the time, but a server with WITHIN
 * (RFC 5032) says whether a mail is younger than some age, by its own clock. Elsewhere, and within a minute, it is 0.
 */
export async function serverClockLead(client: ImapFlow, { uid, arrivedAt }: Listed): Promise<number> {
  if (!client.capabilities.has("WITHIN")) return 0;
  async function cameAfter(ourTime: number): Promise<boolean> {
    // imapflow turns the date into an age.
    const since = new Date(Math.min(ourTime, Date.now() - YOUNGEST));
    return confirmed(client, await client.search({ uid: String(uid), since }, BY_UID)).length > 0;
  }
  const couldAgree = arrivedAt < Date.now() + MINUTE && (await cameAfter(arrivedAt - MINUTE));
  if (couldAgree && (arrivedAt + MINUTE > Date.now() || !(await cameAfter(arrivedAt + MINUTE)))) return 0;
  if (await cameAfter(Date.now())) {
    await sleep(YOUNGEST + SECOND);
    // Its date lies in the server's future, and so says nothing.
    if (await cameAfter(Date.now())) return 0;
  }
  let [early, late] = [Date.now() - OLDEST, Date.now()];
  while (late - early > SECOND / 2) {
    const middle = Math.round((early + late) / 2);
    if (await cameAfter(middle)) early = middle;
    else late = middle;
  }
  return arrivedAt - early;
}
