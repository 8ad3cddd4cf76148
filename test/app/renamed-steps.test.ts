import { expect, onTestFinished, test } from "vitest";
import { learnedExamples } from "#features/learning/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";

const sorting = (name, ...categories) =>
  flowOf({ [name]: { kind: "classify", categories: Object.fromEntries(categories.map((one) => [one, {}])) } });

test("what a sorting step has learned follows it through a renaming and a rollback, and goes to no other step", async () => {
  const model = await startModelServer(() => sortingInto("refund"));
  onTestFinished(model.stop);
  const app = await startApp({ flow: sorting("sort", "refund", "hours"), env: model.env });
  await app.receive([{ text: "I want my money back." }]);
  await app.settle();
  const [{ id }] = (await app.call("listFlows", {})).items;
  const taught = async () => (await app.store.db.select().from(learnedExamples)).map(({ step }) => step);
  async function publish(definition) {
    const { revision } = await app.call("saveFlowDraft", {
      id,
      base: (await app.call("getFlow", { id })).revision,
      definition,
    });
    await app.call("publishFlow", { id, revision });
  }

  await publish(sorting("Topic", "refund", "hours", "invoice"));
  expect(await taught()).toEqual(["Topic"]);
  await app.call("rollBackFlow", { id, number: 1 });
  expect(await taught()).toEqual(["sort"]);
  await publish(sorting("Mood", "calm", "angry"));
  expect(await taught()).toEqual(["sort"]);
});
