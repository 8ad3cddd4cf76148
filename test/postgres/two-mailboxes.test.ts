import { expect, onTestFinished, test } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { watchMailbox } from "#core/mailboxes/watch.ts";
import { createConfig } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { serveMailbox } from "#server/worker/serve-mailbox.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, connectAnother, DRAFTS_A_REPLY, eventually, serverFor } from "../support/mailbox.ts";

const SALES = "sales@shop.example";

test("a second mailbox that another process holds is asked before a reply leaves", async () => {
  const imap = await serverFor(undefined, { without: ["IDLE"] });
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY });
  const salesId = await connectAnother(app, imap, SALES);
  const [dana, eva] = ["dana", "eva"].map((name) =>
    mailFrom({ from: `${name}@example.com`, to: `${OUR_ADDRESS}, ${SALES}` }),
  );
  for (const mail of [dana, eva]) await imap.deliver(mail);
  await app.restart();
  await eventually(app.pendingDrafts).toHaveLength(2);
  await app.stop();

  async function serve(id) {
    const store = await openStore(createConfig(app.dataDir, "", app.env));
    const watcher = Promise.withResolvers();
    const watch = (...given) => {
      const started = watchMailbox(...given);
      watcher.resolve(started.catchUp());
      return started;
    };
    const stop = serveMailbox(store, await mailboxById(store, id), watch, () => true);
    onTestFinished(() => stop().then(store.close));
    await watcher.promise;
    return store;
  }
  await serve(salesId);
  app.store = await serve(app.mailboxId);
  const reply = mailFrom({ from: SALES, to: "dana@example.com", inReplyTo: dana.messageId });
  await imap.deliver(reply, { user: SALES, folder: "Sent" });
  for (const draft of await app.pendingDrafts()) await app.approve(draft).catch(() => "already withdrawn");

  await eventually(app.answered).toEqual(["eva@example.com"]);
  expect(await app.drafts("stale")).toMatchObject([{ to: "dana@example.com" }]);
});
