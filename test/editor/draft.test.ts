import { expect, test } from "vitest";
import { withValue } from "#engine/flow/settings.ts";
import { isUnsaved, openDraft } from "../../app/(app)/flows/_editor/draft.ts";
import { flowOf, startApp } from "../support/app.ts";

const FLOW = flowOf({
  tag: { kind: "label", label: "Orders", next: "answer" },
  answer: { kind: "reply", template: "Hi" },
});
const template = (text) => (flow) => withValue(flow, ["steps", "answer", "template"], text);
const label = (text) => (flow) => withValue(flow, ["steps", "tag", "label"], text);

/** Two open editors on one stored draft. `onAnswer` runs after the server has stored a save of the first. */
async function twoEditors() {
  const app = await startApp({ flow: FLOW });
  const { id } = await app.call("createFlow", { definition: FLOW });
  const read = () => app.call("getFlow", { id });
  const stored = await read();
  const send = (edit) => app.call("saveFlowDraft", { id, ...edit });
  const onAnswer = [];
  const mine = openDraft({ author: "Alena", stored, send: (edit) => send(edit).finally(onAnswer.shift()) });
  return { mine, theirs: openDraft({ author: "Petr", stored, send }), read, onAnswer };
}

test("what is typed during a save is kept, together with a colleague's edit", async () => {
  const { mine, theirs, read, onAnswer } = await twoEditors();
  theirs.edit(label("Objednávky"));
  await theirs.save();
  onAnswer.push(() => mine.edit(template("Hello there")));
  mine.edit(template("Hello"));
  await mine.save();
  expect((await read()).definition).toEqual(template("Hello there")(label("Objednávky")(FLOW)));
  expect(isUnsaved(mine.state())).toBe(false);
});

test("undo takes back a run of my typing, and leaves a colleague's later edit", async () => {
  const { mine, theirs, read } = await twoEditors();
  for (const text of ["H", "He", "Hey"]) mine.edit(template(text), "template");
  await mine.save();
  theirs.edit(label("Objednávky"));
  await theirs.save();
  mine.receive(await read());
  mine.undo();
  expect((await mine.save()).definition).toEqual(label("Objednávky")(FLOW));
  mine.redo();
  expect((await mine.save()).definition).toEqual(template("Hey")(label("Objednávky")(FLOW)));
});

test("two people typing in one field each keep their text, in one copy", async () => {
  const { mine, theirs, read, onAnswer } = await twoEditors();
  theirs.edit(template("Theirs"));
  await theirs.save();
  onAnswer.push(() => mine.edit(template("Mine, finished")));
  mine.edit(template("Mine"));
  await mine.save();
  const texts = Object.values((await read()).definition.steps).flatMap((step) => step.template ?? []);
  expect(texts).toEqual(["Theirs", "Mine, finished"]);
  expect(mine.state().conflicts).toMatchObject([{ type: "step", step: "answer" }]);
});

test("a save whose answer is lost does not clash with my own next edit", async () => {
  const { mine, read, onAnswer } = await twoEditors();
  onAnswer.push(() => Promise.reject(new TypeError("Failed to fetch")));
  mine.edit(template("Hello"));
  expect(await mine.save()).toBeUndefined();
  mine.edit(template("Hello there"));
  await mine.save();
  expect((await read()).definition).toEqual(template("Hello there")(FLOW));
  expect(mine.state()).toMatchObject({ conflicts: [], failure: undefined });
});
