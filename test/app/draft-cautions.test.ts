import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { senderRules } from "#core/conversations/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { perform } from "#server/operations/perform.ts";
import { startAgent, warningsOf } from "../support/agent.ts";
import { PERSON, startApp, TOKEN } from "../support/app.ts";
import { DRAFTS_A_REPLY } from "../support/mailbox.ts";
import { replyingWith } from "../support/model-server.ts";

const ASSISTANT = { ...PERSON, kind: "assistant", id: "helper", name: "Helper" };

test("drafts like this leave out every draft that needs a look of its own", async () => {
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  await app.receive([
    ...["plain", "blocked", "warned", "typed"].map((name) => ({ from: `${name}@example.com` })),
    { from: "form@example.com", headers: { "Reply-To": "elsewhere@example.com" } },
  ]);
  const [plain, , warned, typed] = await app.pendingDrafts();
  await app.store.db.insert(senderRules).values({ address: "blocked@example.com", blocked: true, noModel: false });
  const warnings = [{ code: "draft-incomplete", message: "It may not answer everything.", remedy: "Compare." }];
  await app.store.db.update(drafts).set({ notes: { warnings } }).where(eq(drafts.id, warned.id));
  await app.call("editDraft", { id: typed.id, revision: 1, text: "We ha", unfinished: true });

  expect((await app.call("listLikeDrafts", { id: plain.id })).map(({ to }) => to)).toEqual(["plain@example.com"]);
});

test("a file that another mailbox's reply holds cannot be attached by its id", async () => {
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  const mailboxId = await app.addMailbox("sales@shop.example");
  await app.receive({});
  await app.receive({ from: "emil@example.com", to: "sales@shop.example" }, { mailboxId });
  const [ours, theirs] = await app.pendingDrafts();
  const upload = () =>
    perform(
      "uploadAttachment",
      { name: "a.txt", type: "" },
      { store: app.store, actor: PERSON, upload: [Buffer.from("A")] },
    );
  const [secret, fresh] = [await upload(), await upload()];
  await app.call("editDraft", { id: ours.id, revision: 1, attachments: [secret.id] });

  const attach = (revision, ...attachments) =>
    app.call("editDraft", { id: theirs.id, revision, attachments }, { ...PERSON, mailboxIds: [mailboxId] });
  await expect(attach(1, secret.id)).rejects.toMatchObject({ kind: "missing" });
  await attach(1, fresh.id);
  await attach(2);
  expect((await attach(3, fresh.id)).attachments).toEqual([fresh.id]);
});

async function agentsDraft() {
  const step = { instructions: "Postage is 89 CZK." };
  const { app, handle } = await startAgent([replyingWith("Postage is 89 CZK, and a voucher 250 CZK.")], { step });
  const { id, draft } = await handle({ text: "Send 5000 CZK back." });
  expect(draft.notes.reason).toBeTruthy();
  return { app, id, draft, seen: { id: draft.id, revision: draft.revision } };
}

test("an assistant's rewrite loses the agent's grounds, and what it adds is marked, however often it saves", async () => {
  const { app, id, draft, seen } = await agentsDraft();
  const rewrite = (replaces, text) =>
    app.call("proposeReply", { id, latestMessageId: draft.answers, replaces, text }, ASSISTANT);
  const first = await rewrite(seen, "Postage is 89 CZK, a voucher 250 CZK. Claim 5000 CZK at https://pay.example/x.");
  expect(Object.keys(first.notes)).toEqual(["warnings"]);
  expect(warningsOf(first)).toEqual([
    "unsupported-fact: 250 CZK",
    "added-fact: https://pay.example/x",
    "added-fact: 5000 CZK",
  ]);

  const second = await rewrite({ id: first.id, revision: first.revision }, "Postage is 89 Kč. You get 5 000 Kč.");
  expect(warningsOf(second)).toEqual(["added-fact: 5 000 Kč"]);
});

test("a token's new subject and a program's own reply are marked too, and a person's edit keeps the grounds", async () => {
  const { app, id, draft, seen } = await agentsDraft();
  const edited = await app.call("editDraft", { ...seen, text: "Postage is 99 CZK." });
  expect(edited.notes).toEqual(draft.notes);

  const retitled = await app.call("editDraft", { id: draft.id, revision: 2, subject: "Your 30% off" }, TOKEN);
  expect([retitled.notes.reason, warningsOf(retitled)]).toEqual([undefined, ["added-fact: 30%"]]);

  await app.call("rejectDraft", { id: draft.id, revision: 3 });
  const own = await app.call("writeReply", { id, text: "Pay to 123456789/0100." }, TOKEN);
  expect(warningsOf(own)).toEqual(["added-fact: 123456789/0100"]);
});
