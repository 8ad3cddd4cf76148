import { expect, test } from "vitest";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { appOn, DRAFTS_A_REPLY, eventually, serverFor } from "../support/mailbox.ts";

const PETR = { ...PERSON, id: "petr", name: "Petr", userId: "petr" };
const seen = ({ id, revision }) => ({ id, revision });
const only = async (app) => (await app.conversations())[0];
const type = (app, draft, text, actor = PERSON) =>
  app.call("editDraft", { ...seen(draft), text, unfinished: true }, actor);

async function halfTyped(app) {
  const draft = await app.call("writeReply", { id: (await only(app)).id, text: "Hel", unfinished: true });
  return type(app, draft, "Hello,");
}

test("a half-typed reply stays with its mail, and its reason, until its writer says that it is ready", async () => {
  const app = await startApp();
  await app.receive({});
  const { handOver } = await only(app);
  const draft = await halfTyped(app);
  expect(await only(app)).toMatchObject({ place: "person", handOver });
  expect((await app.call("listConversations")).items).toMatchObject([{ writer: "Alena" }]);

  const ready = await app.call("editDraft", seen(draft));
  expect((await only(app)).place).toBe("approval");
  await app.approve(ready);
  await app.settle();
  expect(app.sentMail()).toHaveLength(1);
});

test("a follow-up begun in Done stays there, also when it is discarded", async () => {
  const app = await startApp();
  await app.receive({});
  await app.call("closeConversation", { id: (await only(app)).id });
  const draft = await halfTyped(app);
  expect((await only(app)).place).toBe("done");
  await app.call("rejectDraft", seen(draft));
  expect((await only(app)).place).toBe("done");
});

test("a half-edited draft stays in To approve, and a half-mended failed one in Problems", async () => {
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  await app.receive({});
  const edited = await type(app, (await app.pendingDrafts())[0], "We have");
  expect((await only(app)).place).toBe("approval");

  app.smtp.faults.push(550);
  await app.approve(await app.call("editDraft", seen(edited)));
  await app.settle();
  await type(app, await type(app, (await app.drafts("failed"))[0], "We ha"), "We had");
  expect((await only(app)).place).toBe("problem");
});

test("only its writer can send an unfinished reply, and never in a batch; a colleague must take it over first", async () => {
  const app = await startApp();
  await app.receive({});
  const draft = await halfTyped(app);
  const refusal = { problem: { code: "draft-unfinished", values: { by: "Alena" } } };
  await expect(app.approve(draft)).rejects.toMatchObject(refusal);
  await expect(app.call("approveDraft", seen(draft), PETR)).rejects.toMatchObject(refusal);
  await expect(app.call("editDraft", seen(draft), PETR)).rejects.toMatchObject(refusal);
  await expect(app.call("editDraft", { ...seen(draft), text: "Hi" }, TOKEN)).rejects.toMatchObject(refusal);
  expect(await app.call("approveDrafts", { drafts: [seen(draft)] })).toMatchObject({ refused: [refusal] });

  const taken = await type(app, draft, draft.text, PETR);
  expect(await app.call("approveDraft", seen(taken), PETR)).toMatchObject({ status: "approved", unfinished: null });
});

test("a writer who takes back a send has an unfinished reply again", async () => {
  const app = await startApp();
  await app.receive({});
  await app.call("setSendingPaused", { paused: true });
  const draft = seen(await halfTyped(app));
  await app.call("approveDraft", draft);
  await app.call("undoApproval", draft);
  expect(await only(app)).toMatchObject({ place: "person", drafts: [{ status: "pending", unfinished: "new" }] });
});

test("a reply begun while the flow waits keeps the conversation in view", async () => {
  const reply = { kind: "reply", template: "We have it.", send: "automatic", next: "wait" };
  const app = await startApp({ flow: flowOf({ reply, wait: { kind: "wait", amount: 1 } }) });
  await app.receive({});
  await app.settle();
  expect((await only(app)).place).toBe("waiting");
  await halfTyped(app);
  expect(await only(app)).toMatchObject({ place: "person", handOver: { code: "reply-begun" } });
});

test("a reply that a program starts waits in To approve", async () => {
  const app = await startApp();
  await app.receive({});
  await app.call("writeReply", { id: (await only(app)).id, text: "Hello, it is on its way." }, TOKEN);
  expect((await only(app)).place).toBe("approval");
});

test("a draft is out of the Drafts folder while somebody types in it", async () => {
  const imap = await serverFor();
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY, settings: { mirrorDrafts: true } });
  const copies = async () => (await imap.read("Drafts")).map(({ text }) => text.match(/^To: .*?(\w+)@/m)[1]);
  await imap.deliver(mailFrom());
  await eventually(copies).toEqual(["dana"]);
  const draft = await type(app, (await app.pendingDrafts())[0], "We ha");
  // Copies are placed oldest first, so Dana's would be there before Emil's.
  await imap.deliver(mailFrom({ from: "emil@example.com" }));
  await eventually(copies).toEqual(["emil"]);

  await app.call("editDraft", seen(draft));
  await eventually(copies).toEqual(["emil", "dana"]);
});
