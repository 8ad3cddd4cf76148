import { expect, test } from "vitest";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { perform } from "#server/operations/perform.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

const HIDDEN = "does not exist, or you have no access";
const attaching = (...attachments) => flowOf({ answer: { kind: "reply", template: "Here it is.", attachments } });

/** The app's own mailbox has a flow. Petr is kept to a second mailbox, and Olga to the first. */
async function twoMailboxes() {
  const app = await startApp();
  const sales = { ...newMailbox("sales@shop.example"), id: "sales" };
  await app.store.db.insert(mailboxes).values(sales);
  const keptTo = (name, mailboxId) => {
    const actor = { ...PERSON, id: name, userId: name, name, mailboxIds: [mailboxId] };
    return (operation, input = {}) => app.call(operation, input, actor);
  };
  const upload = (name) =>
    perform("uploadFlowFile", { name }, { store: app.store, actor: PERSON, upload: [Buffer.from("Figures")] });
  return { app, id: app.flowId, petr: keptTo("Petr", "sales"), olga: keptTo("Olga", app.mailboxId), upload };
}

test("another mailbox's flow cannot be attached by its id", async () => {
  const { id, petr } = await twoMailboxes();
  await expect(petr("setMailboxFlow", { id: "sales", flow: { id } })).rejects.toThrow(HIDDEN);
  await expect(petr("getFlow", { id })).rejects.toThrow(HIDDEN);
});

test("a flow that no mailbox uses stays with the mailbox that last did, or with those of whoever made it", async () => {
  const { app, id, petr, olga } = await twoMailboxes();
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: null });
  const file = Buffer.from(JSON.stringify(attaching())).toString("base64");
  const olgas = [id, (await olga("createFlow")).id, (await olga("importFlow", { file })).id];
  olgas.push((await olga("proposeFlowChange", { steps: { ask: { kind: "person" } } })).id);
  const administrators = (await app.call("createFlow")).id;
  expect((await olga("listFlows")).items.map((flow) => flow.id)).toEqual(olgas);
  expect((await petr("listFlows")).items).toEqual([]);

  const input = { revision: 1, base: 1, number: 1, definition: attaching(), file, wish: "Hi", mail: { text: "Hi" } };
  const more = { steps: [], step: "ask", template: "Hi", shared: true };
  const operations = `getFlow flowResources flowTraffic saveFlowDraft publishFlow discardFlowDraft keepFlowSuggestions
    listFlowVersions getFlowVersion compareFlow rollBackFlow importFlow exportFlow describeFlowExport sayFlowChange
    listTrialMails tryFlow previewTemplate startReplay getReplay stopReplay countFlowRuns shareFlow deleteFlow`;
  for (const hidden of [...olgas, administrators])
    for (const name of operations.split(/\s+/))
      await expect(petr(name, { id: hidden, ...input, ...more }), name).rejects.toThrow(HIDDEN);
});

test("a shared flow can be read, copied and used by every mailbox, and changed only by its own", async () => {
  const { id, petr, olga } = await twoMailboxes();
  await olga("shareFlow", { id, shared: true });
  const seen = await petr("getFlow", { id });
  expect(seen).toMatchObject({ shared: true, changeable: false, mailboxes: [] });
  for (const name of ["saveFlowDraft", "publishFlow", "shareFlow", "deleteFlow"])
    await expect(petr(name, { ...seen, base: 1, shared: false }), name).rejects.toThrow("no access to");

  await petr("setMailboxFlow", { id: "sales", flow: { id } });
  await petr("setMailboxFlow", { id: "sales", flow: null });
  await olga("shareFlow", { id, shared: false });
  await expect(petr("getFlow", { id })).rejects.toThrow(HIDDEN);
});

test("a try cannot borrow another mailbox", async () => {
  const { app, petr } = await twoMailboxes();
  const { id } = await petr("createFlow", { definition: attaching() });
  await expect(petr("tryFlow", { id, mailboxId: app.mailboxId, mail: { text: "Hi" } })).rejects.toThrow(HIDDEN);
});

test("another mailbox's attachment cannot be put into one's own flow by its id", async () => {
  const { app, id, petr, upload } = await twoMailboxes();
  const [secret, own] = [await upload("wages.txt"), await upload("prices.txt")];
  await app.call("saveFlowDraft", { id, base: 1, definition: attaching(secret.id) });
  const definition = attaching(secret.id, own.id);
  const file = Buffer.from(JSON.stringify(definition)).toString("base64");
  const made = [
    await petr("createFlow", { definition }),
    await petr("importFlow", { file }),
    await petr("proposeFlowChange", { steps: definition.steps }),
    await petr("saveFlowDraft", { id: (await petr("createFlow")).id, base: 1, definition }),
  ];
  for (const flow of made) {
    expect((await petr("flowResources", flow)).files).toEqual([own]);
    expect((await petr("getFlow", flow)).problems).toMatchObject([{ code: "file-missing" }]);
  }
});
