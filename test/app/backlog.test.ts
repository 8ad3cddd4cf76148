import { describe, expect, onTestFinished, test } from "vitest";
import { watchMailbox } from "#core/mailboxes/watch.ts";
import { addressesIn } from "#engine/mail/headers.ts";
import { MINUTE } from "#platform/base/time.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, DRAFTS_A_REPLY, eventually, imapServers, serverFor } from "../support/mailbox.ts";

const at = (name) => `${name}@example.com`;
const question = (name) => mailFrom({ from: at(name), subject: `From ${name}`, messageId: `<${at(name)}>` });
const followUp = (name, more = {}) =>
  mailFrom({ from: at(name), inReplyTo: `<${at(name)}>`, text: "Never mind", ...more });

/** The named people's mail leads a backlog, of which only the first batch is stored until `goOn` is called. */
async function stuckInBacklog(start, names, deliverLast) {
  const imap = await serverFor(start);
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY });
  await app.stop();
  for (const name of names) await imap.deliver(question(name));
  for (let count = 0; count < 360; count++)
    await imap.deliver(mailFrom({ from: "news@example.org", headers: { Precedence: "bulk" } }));
  await deliverLast(imap);
  const { promise: released, resolve: goOn } = Promise.withResolvers();
  onTestFinished(() => goOn());
  let batches = 0;
  await app.start((store, mailbox, receive, options) => {
    const held = async (fetched, commit) => {
      if (batches++ > 0) await released;
      return receive(fetched, commit);
    };
    return watchMailbox(store, mailbox, held, options);
  });
  await eventually(app.pendingDrafts).toHaveLength(names.length);
  const approveAll = async () => {
    for (const draft of await app.pendingDrafts()) await app.approve(draft);
  };
  return { imap, app, goOn, approveAll };
}

describe.each(imapServers("Sending during a backlog"))("with %s", (_name, start) => {
  test("a reply leaves while a backlog is stored, unless mail in the rest of it could make it stale", async () => {
    // The first approval has the flags read, after which the flagged mail's draft could no longer be approved.
    const names = ["flagged", "again", "form", "colleague", "late", "alone"];
    const { imap, app, goOn, approveAll } = await stuckInBacklog(start, names, async (imap) => {
      await imap.deliver(followUp("again"));
      await imap.deliver(
        followUp("form", { from: "web@example.org", headers: { "Reply-To": "F <FORM@example.com>" } }),
      );
      const reply = mailFrom({ from: OUR_ADDRESS, to: at("colleague"), inReplyTo: `<${at("colleague")}>` });
      await imap.deliver(reply, { folder: "Sent", arrivedAt: Date.now() + MINUTE });
    });
    await imap.deliver(followUp("late"));
    await imap.read("INBOX");
    await (await imap.client()).messageFlagsAdd("1", ["\\Answered"]);
    await approveAll();
    await eventually(app.answered).toEqual([at("alone")]);

    goOn();
    await eventually(() => app.drafts("stale")).toHaveLength(5);
    await app.settle();
    expect(app.answered()).toEqual([at("alone")]);
  });
});

test("addresses are found in header lines as the mail's parser finds them", () => {
  const lines =
    'From: "Reed, Dana"\r\n <Dana@Example.com>\r\nReply-To : team: a@example.com (A), b@example.com;\r\n\r\n';
  expect(addressesIn(lines)).toEqual(["dana@example.com", "a@example.com", "b@example.com"]);
});
