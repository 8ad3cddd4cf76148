import { expect, test } from "vitest";
import { SAMPLE_ADDRESS } from "#core/mailboxes/sample/sample-mail.ts";
import { startApp } from "../support/app.ts";

test("the audit log names a removed mailbox and a deleted flow, in earlier entries too", async () => {
  const app = await startApp();
  await app.call("addSampleMailbox", { language: "en" });
  const { id } = (await app.call("listMailboxes", {})).items.find(({ sample }) => sample);
  const flow = await app.call("createFlow", { name: "Shop" });
  await app.call("updateMailbox", { id, settings: { senderName: "Shop" } });
  await app.call("removeMailbox", { id });
  await app.call("deleteFlow", { id: flow.id });
  const { items } = await app.call("listAudit", { show: "changes" });
  expect(items.slice(0, 3).map(({ details, removed }) => removed[details.id])).toEqual([
    "Shop",
    SAMPLE_ADDRESS,
    SAMPLE_ADDRESS,
  ]);
});
