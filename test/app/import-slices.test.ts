import { expect, test } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { fetchHistory } from "#features/history/fetch-history.ts";
import { importJob } from "#features/history/import-history.ts";
import { beginImport } from "#features/history/progress.ts";
import { DAY } from "#platform/base/time.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, serverFor } from "../support/mailbox.ts";

/** Mail of these ages in days, which are also its subjects, and all of it as what remains of an import. */
async function history(received, sent) {
  const imap = await serverFor();
  const remainders = [];
  for (const [path, direction, ages] of [
    ["INBOX", "in", received],
    ["Sent", "out", sent],
  ]) {
    const parties = direction === "out" ? { from: OUR_ADDRESS, to: "dana@example.com" } : {};
    for (const age of ages)
      await imap.deliver(mailFrom({ ...parties, subject: age }), { folder: path, arrivedAt: Date.now() - age * DAY });
    const { uidValidity } = await (await imap.client()).mailboxOpen(path);
    remainders.push({ path, direction, uidValidity: String(uidValidity), uids: [[1, ages.length]], window: 2 });
  }
  return { imap, app: await appOn(imap), remainders };
}

async function importRest({ app, remainders }) {
  const { store, mailboxId } = app;
  const { id } = await beginImport(store, mailboxId);
  await importJob.enqueue(store, { id, mailboxId, since: Date.now() - 30 * DAY, remainders });
  await app.settle();
  return (await app.call("listHistoryImports")).items;
}

test("slices hand over each mail once and in order, even one that was moved in late, and search no more", async () => {
  const { imap, app, remainders } = await history([50, 40, 20, 18, 16, 14, 25, 10], [19, 17, 15, 9, 8]);
  const mailbox = await mailboxById(app.store, app.mailboxId);
  const ages = [];
  const keep = async (mails) => void ages.push(...mails.map(({ source }) => Number(/Subject: (\d+)/.exec(source)[1])));
  imap.commands.length = 0;
  for (let rest = remainders; rest.length > 0; rest = rest.map((folder) => ({ ...folder, window: 2 })))
    rest = await fetchHistory(app.store, mailbox, Date.now() - 30 * DAY, keep, rest);
  expect(ages).toEqual([20, 19, 18, 17, 16, 15, 14, 25, 10, 9, 8]);
  expect(imap.commands.filter((command) => /SEARCH SINCE/.test(command))).toEqual([]);
});

test("an import counts each mail once over its slices", async () => {
  const started = await history([20, 18, 16, 14], [19, 17, 15]);
  expect(await importRest(started)).toMatchObject([{ status: "done", mails: 7, share: 1 }]);
  expect((await started.app.call("listMessages")).total).toBe(4);
});

test("an import begins again when its folder was renumbered between two slices", async () => {
  const { app, remainders } = await history([20, 18, 16], [19]);
  const stale = [{ ...remainders[0], uidValidity: "0", uids: [[3, 3]] }];
  expect(await importRest({ app, remainders: stale })).toMatchObject([{ status: "done", mails: 4 }]);
});
