import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isAmong } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { NoticeChannel } from "./schema.ts";

/** Longer than a reconnection takes, so that a blip wakes nobody. */
const STOPPED_AFTER = 10 * MINUTE;

export function outageOf({ lastSyncAt, createdAt, sendOutage }: Mailbox, now: number) {
  if (now - (lastSyncAt ?? createdAt) > STOPPED_AFTER) return "notSyncing";
  return sendOutage && now - sendOutage.since > STOPPED_AFTER ? "notSending" : undefined;
}

/** Why this channel could not tell of an outage, unless another one covers for it. */
export function outageWarning(channel: NoticeChannel, all: NoticeChannel[], mailboxes: Mailbox[]): Problem | null {
  if (!channel.events.includes("sync")) return null;
  const covers = (other: NoticeChannel) =>
    other.events.includes("sync") && [null, channel.mailboxId].includes(other.mailboxId) && !weakness(other, mailboxes);
  return all.some(covers) ? null : weakness(channel, mailboxes);
}

function weakness({ format, label, mailboxId }: NoticeChannel, mailboxes: Mailbox[]): Problem | null {
  if (format !== "email") return null;
  if (mailboxes.length < 2) return ONE_CARRIER;
  const watched = mailboxes.filter(({ id }) => id === (mailboxId ?? id));
  return watched.some(({ address, settings }) => isAmong(label, [address, ...settings.aliases])) ? TO_ITSELF : null;
}

const remedy = "Have outages told through ntfy, Slack or a webhook too.";
const ONE_CARRIER: Problem = {
  code: "notice-one-carrier",
  message: "If your only mailbox is down, no e-mail can tell you until it is back.",
  remedy,
};
const TO_ITSELF: Problem = {
  code: "notice-to-itself",
  message: "A notice that this mailbox is down would go to that very mailbox.",
  remedy,
};
