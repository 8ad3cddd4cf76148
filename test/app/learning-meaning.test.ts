import { expect, onTestFinished, test, vi } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { learnersOf } from "#features/learning/learners.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { fill, randomFrom } from "../ladder/shop-mail.ts";
import { flowOf, startApp } from "../support/app.ts";
import { tinyModel, tinyModelFolder } from "../support/encoder.ts";
import { startModelServer } from "../support/model-server.ts";

const TOPICS = ["refund", "delivery", "invoice"];
const CATEGORIES = TOPICS.map((name) => ({ name, description: "" }));

/** Each topic has 300 words for it, which only the encoder knows to mean the same. No mail repeats one. */
async function startShop({ encoder }) {
  const random = randomFrom(1);
  const invented = () => fill("{b|d|f|k|l|m|p|r|s|t|v|z}{a|e|i|o|u}".repeat(4), random);
  const words = Object.fromEntries(TOPICS.map((topic) => [topic, Array.from({ length: 300 }, invented)]));
  const folder = tinyModelFolder(tinyModel({ meanings: Object.values(words).map((all) => all.join(" ")) }));
  const model = await startModelServer(({ user }) => ({ json: { category: /<(\w+)\./.exec(user)[1], also: [] } }));
  onTestFinished(model.stop);
  const categories = Object.fromEntries(TOPICS.map((topic) => [topic, { next: "answer" }]));
  const flow = flowOf({ sort: { kind: "classify", categories }, answer: { kind: "reply", template: "We will." } });
  const app = await startApp({ flow, env: { ...model.env, SORTROOM_ENCODER: encoder ? folder : "off" } });
  let senders = 0;
  const wordFor = (topic) => words[topic].pop();

  /** Returns their runs, each with its mail's topic. */
  async function receive(count, write = (topic) => `Sort out my ${wordFor(topic)} please.`) {
    const topics = Array.from({ length: count }, (_, at) => TOPICS[at % TOPICS.length]);
    await app.receive(
      topics.map((topic) => ({ from: `${topic}.${++senders}@example.com`, subject: "", text: write(topic) })),
    );
    await app.settle();
    const all = await app.store.db.select().from(runs).orderBy(runs.messageId);
    return all.slice(-count).map((run, at) => ({ ...run, topic: topics[at] }));
  }
  const examples = () => app.store.db.select().from(learnedExamples);
  const caughtUp = () =>
    vi.waitFor(
      async () => {
        const learner = await learnersOf(app.store).get(
          { flowId: app.flowId, step: "sort", categories: CATEGORIES },
          { live: true },
        );
        const stored = await examples();
        expect(learner?.size).toBe(stored.length);
        if (app.env.SORTROOM_ENCODER !== "off") {
          expect(stored.filter(({ vector }) => !vector)).toEqual([]);
          expect(learner.predict("", `Sort out my ${invented()} please.`).verdict).toBe("thin");
        }
      },
      { timeout: 30_000 },
    );
  async function restartWith(env) {
    await app.stop();
    Object.assign(app.env, env);
    await app.start();
    await caughtUp();
  }
  return { app, folder, receive, wordFor, examples, caughtUp, restartWith };
}

const learnedAmong = (runs) => runs.filter(({ rung }) => rung === "learned");

test("mail in words that it has never seen is settled by meaning, from examples older than the encoder, and with no model", async () => {
  const { folder, receive, caughtUp, restartWith } = await startShop({ encoder: false });
  await receive(150);
  await caughtUp();
  expect(learnedAmong(await receive(15)).length).toBeLessThan(3);

  for (const env of [{ SORTROOM_ENCODER: folder }, { SORTROOM_MODEL: "" }]) {
    await restartWith(env);
    const learned = learnedAmong(await receive(30));
    expect(learned.length).toBeGreaterThan(15);
    expect(learned.map(({ category }) => category)).toEqual(learned.map(({ topic }) => topic));
  }
});

test("a second request in unknown words is not dropped, and erasing a sender takes the vector too", async () => {
  const { app, receive, wordFor, examples, caughtUp } = await startShop({ encoder: true });
  await receive(150);
  await caughtUp();
  expect(learnedAmong(await receive(15)).length).toBeGreaterThan(7);
  const other = (topic) => TOPICS.at(TOPICS.indexOf(topic) - 1);
  const both = (topic) => `Sort out my ${wordFor(topic)} ${wordFor(topic)} please. My ${wordFor(other(topic))} too.`;
  expect(learnedAmong(await receive(9, both))).toEqual([]);

  const [{ address }] = await examples();
  await app.call("eraseCorrespondent", { address });
  expect((await examples()).filter((example) => example.address === address)).toEqual([]);
});
