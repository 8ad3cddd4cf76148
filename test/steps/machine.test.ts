import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { initialTransition, transition } from "xstate";
import { getShortestPaths, getSimplePaths } from "xstate/graph";
import { compileFlow } from "#engine/flow/compile.ts";
import { haltOf, phaseOf, stepOf } from "#engine/flow/run-state.ts";

const problem = { code: "test", message: "It failed.", remedy: "Try again." };
const mail = { replyTo: { address: "dana@example.com" }, automated: null };
const stateOf = ({ value, context }) => ({ ...context, value });

/** All that the current step, or the world, could tell a run. */
function newsFor(flow, state) {
  const phase = phaseOf(state);
  if (phase === "done" || phase === "person") return [];
  if (phase === "asking") return [{ type: "decided" }];
  if (phase === "delivering") return [{ type: "delivered" }];
  if (phase === "waiting") return [{ type: "timer" }, ...(state.wait.onAnswer ? [{ type: "answered" }] : [])];
  const { kind, exits } = flow.steps.get(stepOf(state));
  const [onTime, onAnswer] = exits.map(({ outcome }) => outcome).reverse();
  if (kind.waits) return [{ type: "paused", wait: { until: 1, onTime, onAnswer } }];
  const propose = kind.answers && { kind: "reply", text: "Hello", origins: ["template"], automatic: true };
  const slow = phase === "working" ? ["asked", "failed"] : ["deferred"];
  return [
    ...exits.map(({ outcome }) => (propose ? { type: "proposed", outcome, propose } : { type: "finished", outcome })),
    ...(kind.work ? slow : []).map((type) => (type === "deferred" ? { type } : { type, problem })),
    kind.closes ? { type: "ended" } : { type: "handedOver", problem },
  ];
}

function pathsOf(flow, getPaths, { unanswered = 1 } = {}) {
  const paths = getPaths(flow.machine(), {
    events: (snapshot) =>
      newsFor(flow, stateOf(snapshot)).map((news) => ({ ...news, now: 0, mail, facts: { unanswered } })),
    serializeState: ({ value, context: { trace, problem, retry } }) =>
      JSON.stringify([value, trace.at(-1)?.step, trace.at(-1)?.outcome, problem?.code, retry !== undefined]),
  });
  return paths.map(({ steps }) => walk(flow, steps.slice(1)));
}

/** Takes a path as a live run does: stored as JSON and restored before each event. */
function walk(flow, steps) {
  const machine = flow.machine();
  let state = stateOf(initialTransition(machine)[0]);
  return steps.map(({ event, state: expected }) => {
    const { value, ...context } = JSON.parse(JSON.stringify(state));
    const [next, actions] = transition(machine, machine.resolveState({ value, context }), event);
    state = stateOf(next);
    expect(state.value).toEqual(expected.value);
    return { event, state, effects: actions.map(({ type }) => type).filter((type) => !type.startsWith("xstate.")) };
  });
}

const everyPhase = {
  format: 1,
  name: "Every phase",
  start: "#a.b\\",
  steps: {
    // Names that mean something to the machine, or to XState.
    "#a.b\\": { kind: "label", label: "New", next: "done" },
    done: { kind: "classify", categories: { "a.*": { next: "#1. reply" }, b: { next: "person" } }, otherwise: "end" },
    "#1. reply": { kind: "reply", template: "Hello", next: "*" },
    "*": { kind: "wait", amount: 1, next: "end", answered: "done" },
    person: { kind: "agent", instructions: "Help." },
    end: { kind: "close" },
  },
};
const shipped = readdirSync("workflows").map((name) => [name, JSON.parse(readFileSync(`workflows/${name}`, "utf8"))]);

describe.each([["every phase", everyPhase, getSimplePaths], ...shipped])(
  "%s",
  (_, file, getPaths = getShortestPaths) => {
    const flow = compileFlow(file);
    const moves = () => pathsOf(flow, getPaths).flat();

    test("every step is reached, and every exit leads where the flow says", () => {
      const taken = new Set();
      for (const { state } of moves()) {
        const { step, outcome } = state.trace.at(-1);
        taken.add(step);
        if (phaseOf(state) !== "running") continue;
        expect(stepOf(state)).toBe(flow.steps.get(step).exits.find((exit) => exit.outcome === outcome).next);
      }
      expect(taken).toEqual(new Set(flow.steps.keys()));
    });

    test("wherever a run stops, something will move it, or its mail is answered, closed or with a person", () => {
      for (const { state, effects } of moves()) {
        const expected = {
          running: [[]],
          working: [["schedule"]],
          waiting: [["schedule"]],
          asking: [[]],
          delivering: [["propose"]],
          done: [["propose"], ["settleWithoutReply"]],
          person: [["handOver"]],
        };
        expect(expected[phaseOf(state)]).toContainEqual(effects);
        expect("problem" in haltOf(state)).toBe(["asking", "person"].includes(phaseOf(state)));
      }
    });

    test("no path closes a conversation while an earlier mail is unanswered", () => {
      const effects = pathsOf(flow, getPaths, { unanswered: 2 }).flatMap((path) =>
        path.flatMap((move) => move.effects),
      );
      expect(effects).toContain("handOver");
      expect(effects).not.toContain("settleWithoutReply");
    });
  },
);

test("the generated paths pass every phase", () => {
  const phases = pathsOf(compileFlow(everyPhase), getShortestPaths).flatMap((path) =>
    path.map(({ state }) => phaseOf(state)),
  );
  expect(new Set(phases)).toEqual(new Set(["running", "working", "waiting", "asking", "delivering", "done", "person"]));
});
