import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "#platform/base/time.ts";
import { startApp } from "../support/app.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { ANSWERS_ITSELF, appOn, eventually, imapServers, serverFor, wrongClock } from "../support/mailbox.ts";

/** Delivers mail by the true time, which is the server's. */
function postman(imap, clock) {
  return async (name, age = 0) => {
    const mail = mailFrom({ from: `${name}@example.com`, subject: name });
    await imap.deliver(mail, { arrivedAt: clock.trueNow() - age });
    return mail;
  };
}
const names = (app) => () => app.answered().map((address) => address.split("@")[0]);

describe.each(imapServers("A wrong clock"))("with %s", (_name, start) => {
  test.each([1, -1, 11])(
    "a clock off by %i hours answers new mail and no other, across a renumbering",
    async (hours) => {
      const imap = await serverFor(start);
      const clock = wrongClock(hours * HOUR);
      const deliver = postman(imap, clock);
      await deliver("earlier", 30 * MINUTE);
      await deliver("before", 2 * MINUTE);
      const app = await appOn(imap);
      await deliver("moved", 3 * HOUR);
      await deliver("new");
      await eventually(names(app)).toEqual(["new"]);

      await app.stop();
      await deliver("during");
      imap.renumber();
      await app.start();
      await eventually(names(app)).toContain("during");
      await app.settle();
      expect(names(app)()).toEqual(["during", "new"]);
    },
  );

  test("after a fast clock is put right, an inbox that was empty gets its mail, and colleagues' replies count", async () => {
    const imap = await serverFor(start, { folders: {} });
    const clock = wrongClock(HOUR);
    const deliver = postman(imap, clock);
    const app = await appOn(imap);
    await app.stop();
    clock.offset = 0;
    await deliver("moved", 3 * DAY);
    const handled = await deliver("handled");
    await deliver("waiting");
    await (await imap.client()).mailboxCreate("Sent");
    await imap.deliver(mailFrom({ from: OUR_ADDRESS, to: "handled@example.com", inReplyTo: handled.messageId }), {
      folder: "Sent",
    });
    await app.start();
    await eventually(names(app)).toContain("waiting");
    await app.settle();
    expect(names(app)()).toEqual(["waiting"]);
  });
});

describe.skipIf(lacksDovecot("Asking the server's time"))("a server that tells how old mail is", () => {
  test.each([1, -1])("decides what a late first sync answers, with a clock off by %i hours", async (hours) => {
    const imap = await serverFor(startDovecot);
    // The mailbox is named ten minutes before its server is first reached.
    const clock = wrongClock(hours * HOUR - 10 * MINUTE);
    const deliver = postman(imap, clock);
    imap.goOffline();
    const app = await startApp({ flow: ANSWERS_ITSELF, env: { SORTROOM_IMAP_URL: imap.url() } });
    await app.stop();
    clock.offset = hours * HOUR;
    await deliver("earlier", 65 * MINUTE);
    await deliver("before", 12 * MINUTE);
    await deliver("meanwhile", 8 * MINUTE);
    await deliver("now", SECOND);
    imap.goOnline();
    await app.start();
    await eventually(() => app.sentMail().length).toBe(2);
    await app.settle();
    expect((await app.conversations()).map(({ subject }) => subject).sort()).toEqual(["meanwhile", "now"]);
  });

  test("makes up for a clock that is a month fast", async () => {
    const imap = await serverFor(startDovecot);
    const deliver = postman(imap, wrongClock(30 * DAY));
    const app = await appOn(imap);
    await deliver("moved", 3 * DAY);
    await deliver("new");
    await eventually(names(app)).toEqual(["new"]);
    expect(await app.conversations("history")).toMatchObject([{ subject: "moved" }]);
  });
});
