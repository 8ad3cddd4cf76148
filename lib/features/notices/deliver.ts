import { smtpAccountOf } from "#core/mailboxes/accounts.ts";
import { realMailboxes } from "#core/mailboxes/real-mailboxes.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { mailNotice } from "#core/outbox/notice.ts";
import { isPaused } from "#core/outbox/pause.ts";
import { unavailable } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch } from "#platform/net/fetch.ts";
import { refusedWith } from "#platform/net/problems.ts";
import type { NoticeChannel } from "./schema.ts";
import type { Notice } from "./wording.ts";

const MOST_CARRIERS = 3;

export async function deliverNotice(
  store: Store,
  channel: NoticeChannel,
  event: string,
  { title, lines, path }: Notice,
): Promise<void> {
  const target = store.vault.open(channel.target);
  if (target === null)
    throw unavailable(
      "notice-target-lost",
      "The saved address cannot be read, because it was stored under another SORTROOM_SECRET.",
      "Enter it again.",
    );
  const link = store.config.url + path;
  const text = lines.join("\n");
  if (channel.format === "email")
    return byMail(store, channel, target, { subject: `Sortroom: ${title}`, text: `${text}\n\n${link}` });

  const json = (body: object) => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  const request = {
    slack: json({ text: `*${title}*\n${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}\n<${link}|Sortroom>` }),
    ntfy: { headers: { title: `=?UTF-8?B?${Buffer.from(title).toString("base64")}?=`, click: link }, body: text },
    json: json({ event, title, text, link }),
  }[channel.format];
  // An administrator entered this very address, so it may be one on their own network.
  const response = await guardedFetch(store, target, { method: "POST", trusted: true, ...request });
  await response.body?.cancel();
  if (!response.ok) throw refusedWith(channel.label, response.status);
}

/** Any mailbox may carry it, since the one that it is about may be the one that is down. */
async function byMail(store: Store, channel: NoticeChannel, to: string, notice: { subject: string; text: string }) {
  const all = await realMailboxes(store);
  let failure: unknown = unavailable(
    "notice-needs-mailbox",
    "A notice by e-mail needs a connected mailbox.",
    "Connect one, or use a webhook.",
  );
  const rank = ({ id, sendOutage }: Mailbox) => (sendOutage ? 2 : Number(id !== channel.mailboxId));
  let tries = 0;
  for (const mailbox of all.toSorted((one, other) => rank(one) - rank(other))) {
    if (await isPaused(store, [mailbox.id])) {
      if (tries === 0)
        failure = unavailable("notice-paused", "Sending is paused, so notices by e-mail wait.", "Resume sending.");
      continue;
    }
    if (++tries > MOST_CARRIERS) break;
    try {
      return await mailNotice(await smtpAccountOf(store, mailbox), mailbox.address, to, notice);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
