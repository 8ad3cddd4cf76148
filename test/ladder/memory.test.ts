import { expect, test } from "vitest";
import { MAX_EXAMPLES, Memory } from "#features/learning/memory.ts";

function add(memory, id, { label = 0, teacher = "model", features = 10 } = {}) {
  const sketch = new Int32Array(24).fill(id);
  memory.add({
    id: `${id}`,
    order: id,
    label,
    teacher,
    sender: `${id}`,
    sketch,
    features: { length: features },
  });
}

test("when full, the largest category gives up the oldest example that the model taught", () => {
  const memory = new Memory();
  add(memory, 0, { label: 1 });
  add(memory, 1, { teacher: "person" });
  for (let id = 2; id < MAX_EXAMPLES; id++) add(memory, id);
  expect(memory.excess()).toBeUndefined();
  add(memory, MAX_EXAMPLES);
  expect(memory.excess().id).toBe("2");
});

test("long mails fill it sooner", () => {
  const memory = new Memory();
  for (let id = 0; id < 2100; id++) add(memory, id, { features: 3000 });
  for (let excess = memory.excess(); excess; excess = memory.excess()) memory.remove(excess);
  expect([memory.held.size, memory.held.has("99"), memory.held.has("100")]).toEqual([2000, false, true]);
});
