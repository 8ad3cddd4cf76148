import * as fc from "fast-check";
import { expect, test } from "vitest";
import { publishFlow } from "#features/flows/publish.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { calling, startModelServer } from "../support/model-server.ts";

const WORDS = ["refund", "hours", "invoice"];
/** No flow has a category for the last. */
const TOPICS = [...WORDS, "address"];
const ROUTES = ["workflow", "workflow", "workflow", "workflow", "agent", "person"];
const MOODS = ["", "", "", "I am furious.", "It is tricky.", "It is hopeless."];
const topicsIn = (text) => TOPICS.filter((topic) => text.includes(`about my ${topic}`));

/** Steps lead only forward, so every flow is valid. */
const randomFlow = fc
  .array(fc.tuple(fc.nat(5), fc.nat(3), fc.nat(3), fc.boolean(), fc.nat(5)), { minLength: 3, maxLength: 6 })
  .map((rows) => {
    const steps = rows.map(([kind, near, far, automatic, route], position) => {
      const to = (skip) => (position + 1 + skip < rows.length ? `step${position + 1 + skip}` : undefined);
      const categories = Object.fromEntries(
        WORDS.map((word, at) => [
          word,
          { keywords: [word], route: ROUTES[at === near ? route : 0], next: to((near + at) % 3) },
        ]),
      );
      const reply = {
        kind: "reply",
        template: `Template ${position}`,
        send: automatic ? "automatic" : "after-approval",
        // An acknowledgement.
        next: rows[position + 1]?.[0] === 5 ? to(0) : undefined,
      };
      const choices = [
        { kind: "classify", categories, otherwise: far % 2 ? "agent" : to(far) },
        reply,
        reply,
        { kind: "agent", instructions: "Answer." },
        { kind: "label", label: "Seen", next: to(near) },
        { kind: "person" },
      ];
      return [`step${position}`, choices[position === 0 && route > 0 ? 0 : kind]];
    });
    return flowOf({ ...Object.fromEntries(steps), agent: { kind: "agent", instructions: "Answer." } });
  });

/** Where the flow takes a request, worked out without the engine: the step that it ends at, and whether it was sorted on the way. */
function destination({ start, steps }, topic) {
  let [step, sorted] = [steps[start], false];
  while (step?.kind === "classify" || step?.kind === "label") {
    const { route = "workflow", next = undefined } = step.categories?.[topic] ?? { next: step.otherwise ?? step.next };
    sorted ||= step.kind === "classify";
    step = route === "workflow" ? steps[next] : { kind: route };
  }
  return { ...step, sorted };
}

/** It sorts truthfully. As the agent it names what it answers, and has the bad habits of real models. */
function playModel({ tools, text, results, body }) {
  const mail = text.split("Its requests:")[0];
  if (tools.length === 0) {
    const [category, ...also] = topicsIn(mail).map((topic) => (WORDS.includes(topic) ? topic : "none of these"));
    return { json: { category, also, upset: mail.includes("furious") } };
  }
  if (mail.includes("hopeless")) return calling("hand_over", { reason: "It is hopeless." });
  const [branch] = body.tools.flatMap((tool) => tool.function.parameters.properties.branch?.enum ?? []);
  if (branch && results.length === 0 && mail.includes("tricky")) return calling("run_branch", { branch });
  const written = /The reply so far:\n<untrusted>\n(.*?)\n<\/untrusted>/s.exec(text)?.[1] ?? "";
  const replaces = written && mail.includes("furious") ? true : undefined;
  const listed = [...text.matchAll(/^(\d)\. (Open|Answered): (\w+)/gm)].filter(
    (line) => replaces || line[2] === "Open",
  );
  const left = listed.filter((line) => line[3] === "no" && mail.includes("tricky"));
  const topics = listed.filter((line) => !left.includes(line)).map((line) => (line[3] === "no" ? "address" : line[3]));
  const answers = (text.includes("Its requests:") ? topics : TOPICS).map((topic) => `A model on ${topic}.`);
  const leftOpen = left.length > 0 ? left.map((line) => Number(line[1])) : undefined;
  const reply = [replaces ? "" : written, "Sorry.", ...answers].join("\n\n");
  return calling("propose_reply", { text: reply, leftOpen, replaces });
}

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
const randomText = fc
  .tuple(fc.shuffledSubarray(TOPICS, { minLength: 1, maxLength: 3 }), fc.constantFrom(...MOODS))
  .map(([topics, mood]) => [...topics.map((topic) => `Can you tell me about my ${topic}?`), mood].join(" "));
const randomEvents = fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(20), randomText), {
  minLength: 10,
  maxLength: 25,
});

test("whatever the flow and the order of events, the promises hold", async () => {
  const model = await startModelServer(playModel);
  const app = await startApp({
    env: { ...model.env, SORTROOM_AUTO_SENDS_PER_HOUR: "10000", SORTROOM_LEARNING: "off" },
  });
  let round = 0;
  const seen = { joint: 0, takenOver: 0, judged: 0 };

  await fc.assert(
    fc.asyncProperty(randomFlow, randomEvents, async (flow, events) => {
      await publishFlow(app.store, app.flowId, JSON.parse(JSON.stringify(flow)), PERSON);
      const domain = `round${++round}.example.com`;
      const { mails, approved, closed, byHand } = await play(app, domain, events);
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
        else expect(approved.get(draft.id), "all else goes as it was approved").toBe(mail.text.split("\n\nOn ")[0]);
        const templates = mail.text.match(/Template \d/g) ?? [];
        expect(templates, "no text is read twice").toEqual([...new Set(templates)]);
        if (templates.length > 1) seen.joint++;
        if (templates.length > 0 && mail.text.includes("A model")) seen.takenOver++;
      }
      for (const { place, unanswered, drafts } of conversations) {
        if (unanswered.length > 0)
          expect(["approval", "person", "problem", "waiting"], "an open question stays in view").toContain(place);
        expect(
          drafts.filter(({ status }) => status === "pending").length,
          "one reply waits at a time",
        ).toBeLessThanOrEqual(1);
      }
      const done = conversations.filter(({ id, place }) => place === "done" && !byHand.has(id));
      for (const { messages } of done) {
        const asked = mails.filter(({ subject }) => messages.some((message) => message.subject === subject));
        if (asked.some((mail) => byHand.has(mail) || mail.from.startsWith("robot"))) continue;
        for (const [at, { text }] of asked.entries()) {
          const replies = sent.filter(({ inReplyTo }) =>
            asked.slice(at).some(({ messageId }) => messageId === inReplyTo),
          );
          const said = (words) => replies.some((reply) => reply.text.includes(words));
          for (const topic of topicsIn(text)) {
            const { kind, template, next, sorted } = destination(flow, topic);
            const general = sorted && topic === "address" && topicsIn(text).length > 1;
            const answered = said(`A model on ${topic}`) || (!general && (!kind || (template && said(template))));
            const forPeople = WORDS.includes(topic) && (kind === "person" || next !== undefined);
            expect(answered && !forPeople, `no request is dropped: ${topic} in "${text}"`).toBe(true);
            seen.judged++;
          }
        }
      }
      const kept = WORDS.filter((word) => destination(flow, word).kind === "person");
      for (const { tools, text } of model.requests.splice(0))
        if (tools.length > 0 && text.includes(domain))
          expect(
            topicsIn(text).filter((topic) => kept.includes(topic)),
            "no agent gets a topic for people",
          ).toEqual([]);
      for (const id of closed)
        expect(
          sent.map((mail) => mail.header("x-sortroom-id")),
          "a rejected draft stays",
        ).not.toContain(id);
    }),
    { seed: 20270101, numRuns: Number(process.env.PROPERTY_RUNS ?? 20), endOnFailure: true },
  );
  await model.stop();
  expect(Math.min(...Object.values(seen)), "the rounds reach what they are meant to test").toBeGreaterThan(0);
}, 600_000);

async function play(app, domain, events) {
  const mails = [];
  const approved = new Map();
  const closed = [];
  /** The conversations and the mails that a person answered in their own words, or closed. */
  const byHand = new Set();
  const unlessDecided = (error) => {
    if (error.kind !== "conflict") throw error;
  };
  async function receive(options) {
    const subject = `${domain} ${mails.length}`;
    const mail = Object.assign(mailFrom({ subject, ...options }), { subject, from: options.from, text: options.text });
    mails.push(mail);
    await app.receive(mail);
  }

  for (const [event, pick, text] of events) {
    // Most drafts take a model's call, so a person who acted at once would seldom find one.
    if (pick % 3 > 0) await app.settle();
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
      cut: () => app.smtp.faults.splice(0, 1, "drop-after-dot"),
      settle: () => app.settle(),
    };
    if (event === "colleague") byHand.add(earlier);
    if (event === "edit" || event === "close") byHand.add(draft?.conversationId);
    await Promise.resolve(actions[event]()).catch(unlessDecided);
  }
  await app.settle();
  app.smtp.faults.length = 0;
  for (const draft of await app.pendingDrafts())
    if (draft.to.endsWith(`@${domain}`))
      await app.approve(draft).then(() => approved.set(draft.id, draft.text), unlessDecided);
  return { mails, approved, closed, byHand };
}
