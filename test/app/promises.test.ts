import * as fc from "fast-check";
import { expect, test } from "vitest";
import { publishFlow } from "#features/flows/publish.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";

const WORDS = ["refund", "hours", "invoice"];
const MODEL_TEXT = "Written by a model";

/** Steps lead only forward, so every flow is valid. */
const randomFlow = fc
  .array(fc.tuple(fc.nat(5), fc.nat(3), fc.nat(3), fc.boolean()), { minLength: 2, maxLength: 5 })
  .map((rows) => {
    const steps = rows.map(([kind, near, far, automatic], position) => {
      const to = (skip) => (position + 1 + skip < rows.length ? `step${position + 1 + skip}` : undefined);
      const categories = Object.fromEntries(
        WORDS.map((word, at) => [word, { keywords: [word], next: to((near + at) % 3) }]),
      );
      const reply = {
        kind: "reply",
        template: `Template ${position}`,
        send: automatic ? "automatic" : "after-approval",
      };
      const choices = [
        { kind: "classify", categories, otherwise: to(far) },
        reply,
        reply,
        { kind: "agent", instructions: "Answer." },
        { kind: "label", label: "Seen", next: to(near) },
        { kind: "person" },
      ];
      return [`step${position}`, choices[position === 0 && automatic ? 0 : kind]];
    });
    return flowOf(Object.fromEntries(steps));
  });

const EVENTS = [
  "mail",
  "mail",
  "follow-up",
  "copy",
  "robot",
  "colleague",
  "approve",
  "approve",
  "edit",
  "reject",
  "close",
  "redo",
  "cut",
  "settle",
];
const randomEvents = fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(20)), { minLength: 10, maxLength: 25 });

test("whatever the flow and the order of events, the promises hold", async () => {
  const model = await startModelServer((request) =>
    request.tools.length > 0 ? replyingWith(MODEL_TEXT) : sortingInto("hours"),
  );
  const app = await startApp({
    env: { ...model.env, SORTROOM_AUTO_SENDS_PER_HOUR: "10000", SORTROOM_LEARNING: "off" },
  });
  let round = 0;

  await fc.assert(
    fc.asyncProperty(randomFlow, randomEvents, async (flow, events) => {
      await publishFlow(app.store, app.flowId, JSON.parse(JSON.stringify(flow)), PERSON);
      const domain = `round${++round}.example.com`;
      const { mails, approved, closed } = await play(app, domain, events);
      await app.settle();

      const conversations = (await app.conversations(undefined, domain)).filter(({ kind }) => kind !== "history");
      const drafts = conversations.flatMap((conversation) => conversation.drafts);
      const received = conversations.flatMap(({ messages }) => messages.filter(({ direction }) => direction === "in"));
      const sent = app.sentMail().filter(({ to }) => to.endsWith(`@${domain}`));

      expect(received, "no mail is lost or stored twice").toHaveLength(mails.length);
      expect(new Set(sent.map((mail) => mail.inReplyTo)).size, "no mail is answered twice").toBe(sent.length);
      for (const mail of sent) {
        const draft = drafts.find(({ id }) => id === mail.header("x-sortroom-id"));
        expect(mail.to, "a robot gets no reply").not.toMatch(/^robot/);
        if (mail.header("auto-submitted")) expect(mail.text, "only a template goes by itself").toMatch(/^Template \d$/);
        else expect(approved.get(draft.id), "all else goes as it was approved").toBe(mail.text.split("\n")[0]);
      }
      for (const { place, unanswered, drafts } of conversations) {
        if (unanswered.length > 0)
          expect(["approval", "person", "problem", "waiting"], "an open question stays in view").toContain(place);
        expect(
          drafts.filter(({ status }) => status === "pending").length,
          "one reply waits at a time",
        ).toBeLessThanOrEqual(1);
      }
      for (const id of closed)
        expect(
          sent.map((mail) => mail.header("x-sortroom-id")),
          "a rejected draft stays",
        ).not.toContain(id);
    }),
    { seed: 20270101, numRuns: Number(process.env.PROPERTY_RUNS ?? 20), endOnFailure: true },
  );
  await model.stop();
}, 600_000);

async function play(app, domain, events) {
  const mails = [];
  const approved = new Map();
  const closed = [];
  const unlessDecided = (error) => {
    if (error.kind !== "conflict") throw error;
  };
  async function receive(options) {
    const mail = Object.assign(mailFrom({ subject: domain, ...options }), { from: options.from });
    mails.push(mail);
    await app.receive(mail);
  }

  for (const [event, pick] of events) {
    const text = WORDS[pick % 4] ?? "something else";
    const earlier = mails[pick % mails.length];
    const drafts = (await app.pendingDrafts()).filter(({ to }) => to.endsWith(`@${domain}`));
    const draft = drafts[pick % drafts.length];
    const seen = draft && { id: draft.id, revision: draft.revision };
    const actions = {
      mail: () => receive({ from: `customer${pick % 3}@${domain}`, text }),
      robot: () => receive({ from: `robot@${domain}`, text, headers: { "Auto-Submitted": "auto-replied" } }),
      "follow-up": () =>
        earlier?.from.startsWith("customer") && receive({ from: earlier.from, text, inReplyTo: earlier.messageId }),
      copy: () => earlier && app.receive(earlier),
      colleague: () =>
        earlier &&
        app.receive({ from: OUR_ADDRESS, to: earlier.from, inReplyTo: earlier.messageId }, { direction: "out" }),
      approve: () => draft && app.call("approveDraft", seen, TOKEN).then(() => approved.set(draft.id, draft.text)),
      edit: () => draft && app.call("editDraft", { ...seen, text: `Edited ${pick}` }),
      reject: () => draft && app.call("rejectDraft", seen).then(() => closed.push(draft.id)),
      close: () => draft && app.call("closeConversation", { id: draft.conversationId }),
      redo: () => draft && app.call("redoRun", { id: draft.runId }),
      cut: () => app.smtp.faults.push("drop-after-dot"),
      settle: () => app.settle(),
    };
    await Promise.resolve(actions[event]()).catch(unlessDecided);
  }
  return { mails, approved, closed };
}
