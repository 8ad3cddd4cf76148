import { createActor, type SnapshotFrom } from "xstate";
import { perObject } from "#platform/base/caches.ts";
import type { RunMachine } from "./machine.ts";
import type { RunEffect, RunEvent } from "./machine-setup.ts";

type Snapshot = SnapshotFrom<RunMachine>;

/** It is never started. XState's own `transition` makes one for each event, which takes longer than the event. */
const idleActor = perObject((machine: RunMachine) => createActor(machine));
const nothing = () => {};

export const initialSnapshot = (machine: RunMachine): Snapshot => idleActor(machine).getSnapshot();

/** XState's pure `transition`, for a machine that spawns, sends and delays nothing. */
export function transition(machine: RunMachine, snapshot: Snapshot, event: RunEvent): [Snapshot, RunEffect[]] {
  const self = idleActor(machine);
  const effects: unknown[] = [];
  const next = machine.transition(snapshot, event, {
    self,
    id: self.id,
    sessionId: self.sessionId,
    system: self.system,
    logger: nothing,
    defer: nothing,
    emit: nothing,
    stopChild: nothing,
    actionExecutor: (action) => effects.push(action),
  });
  return [next, effects as RunEffect[]];
}
