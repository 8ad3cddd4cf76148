import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { initialTransition, transition } from "xstate";
import { getShortestPaths, getSimplePaths } from "xstate/graph";
import { openRequests, ROUTES } from "#engine/decision/decide.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { haltOf, phaseOf, stepOf } from "#engine/flow/run-state.ts";
import { roundOf } from "#engine/flow/tasks.ts";

const problem = { code: "test", message: "It failed.", remedy: "Try again." };
const mail = { replyTo: { address: "dana@example.com" }, automated: null };
const stateOf = ({ value, context }) => ({ ...context, value });

/** All that the current step, or the world, could tell a run. */
function newsFor(flow, state, several) {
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
    ...exits.map(({ outcome, category }) =>
      propose ? { type: "proposed", outcome, propose } : { type: "finished", outcome, category: category ?? undefined },
    ),
    ...(kind.sorts && several ? readings(exits) : []),
    ...(kind.work ? slow : []).map((type) => (type === "deferred" ? { type } : { type, problem })),
    kind.closes ? { type: "ended" } : { type: "handedOver", problem },
  ];
}

/** An upset sender, and each pair of requests. */
function readings(exits) {
  return exits.flatMap(({ outcome, category }, place) =>
    [{ upset: true }, ...exits.slice(place + 1).map((other) => ({ also: [{ category: other.category }] }))].map(
      ({ upset, also = [] }) => ({ type: "finished", outcome, reading: { requests: [{ category }, ...also], upset } }),
    ),
  );
}

function pathsOf(flow, getPaths, { unanswered = 1, several = false } = {}) {
  const paths = getPaths(flow.machine(), {
    events: (snapshot) =>
      newsFor(flow, stateOf(snapshot), several).map((news) => ({
        ...news,
        hasAgent: true,
        now: 0,
        mail,
        facts: { unanswered },
      })),
    serializeState: ({ value, context }) => {
      const { trace, problem, retry } = context;
      const tasks =
        several && roundOf(context).map(({ role, category, ending }) => [role, category, ending?.status, ending?.gap]);
      return JSON.stringify([
        value,
        trace.at(-1)?.step,
        trace.at(-1)?.outcome,
        problem?.code,
        retry !== undefined,
        tasks,
      ]);
    },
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
const shipped = readdirSync("workflows")
  .filter((name) => name.endsWith(".json"))
  .map((name) => [name, JSON.parse(readFileSync(`workflows/${name}`, "utf8"))]);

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
        const { next, unconnected } = flow.steps.get(step).exits.find((exit) => exit.outcome === outcome);
        // A branch that ends for lack of a row leaves its request to the agent.
        expect(stepOf(state)).toBe(next ?? (unconnected?.lacksData && "agent"));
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

    test("with several requests, one reply is proposed, and what it leaves open ends with a person", () => {
      const ends = pathsOf(flow, getShortestPaths, { several: true }).filter((path) => path.length > 0);
      const routes = new Set();
      for (const path of ends.filter((moves) => !moves.some(({ event }) => event.type === "answered"))) {
        const { state } = path.at(-1);
        const decision = decisionOf(state);
        routes.add(decision?.route);
        expect(path.flatMap(({ effects }) => effects).filter((type) => type === "propose").length).toBeLessThan(2);
        if (state.value === "done" || phaseOf(state) === "waiting") expect(openRequests(decision)).toEqual([]);
        if (decision?.requests.some(({ gap }) => gap === "for-people")) expect(decision.route).toBe("person");
      }
      expect([...routes]).toEqual(expect.arrayContaining(ROUTES));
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
