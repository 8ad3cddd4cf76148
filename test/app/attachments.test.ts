import { expect, test } from "vitest";
import { readContent } from "#engine/mail/content.ts";
import { flowOf, startApp } from "../support/app.ts";
import { INVOICE, mailWith, TO_ACCOUNTANT } from "../support/invoices.ts";

const NOTE = "Please pay CZK\u00a012,100 by the date of 24 March 2026.";

test("an invoice's amount goes to the accountant with the file, and a try, a preview and a replay read it too", async () => {
  const app = await startApp({ flow: flowOf(TO_ACCOUNTANT) });
  const id = app.flowId;
  await app.call("updateMailbox", { id: app.mailboxId, settings: { timeZone: "Europe/Prague" } });
  const source = await mailWith([{ filename: "faktura.pdf", content: INVOICE }]);
  await app.receive(source);
  await app.settle();
  expect(await app.drafts()).toMatchObject([{ status: "sent", to: "books@accountant.example", text: NOTE }]);
  const [file] = (await readContent(app.sentMail()[0].source)).attachments;
  expect([file.name, INVOICE.equals(file.bytes)]).toEqual(["faktura.pdf", true]);

  const pasted = await mailWith([{ filename: "f.txt", content: "K úhradě 5 Kč\nSplatnost 1. 4. 2026" }]);
  expect(JSON.stringify(await app.call("tryFlow", { id, mail: { text: String(pasted) } }))).toContain("1 April 2026");
  expect((await app.call("previewTemplate", { id, step: "pass", template: TO_ACCOUNTANT.pass.note })).text).toBe(NOTE);

  const definition = structuredClone(flowOf(TO_ACCOUNTANT));
  definition.steps.find.fields.iban = { type: "text", labels: ["IBAN"] };
  await app.call("saveFlowDraft", { id, base: (await app.call("getFlow", { id })).revision, definition });
  await app.call("startReplay", { id });
  await app.settle();
  expect(await app.call("getReplay", { id })).toMatchObject({
    neededCalls: 0,
    changed: [{ before: { outcome: "send" }, after: { outcome: "person" } }],
  });
});
