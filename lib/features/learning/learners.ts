import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { deleteExamples, EXAMPLES_TOPIC, examplesById } from "./examples.ts";
import type { Category, Learner } from "./learner.ts";
import { Replica } from "./replica.ts";
import { Wording } from "./wording.ts";

export interface StepOfFlow {
  flowId: string;
  step: string;
  categories: Category[];
}

const MAX_BYTES = 256 * 2 ** 20;
const COMPARE_EVERY = 30 * SECOND;
const IDLE = 10 * MINUTE;
/** All the mail together waits no longer than this for a learner to be built. */
const PATIENCE = SECOND / 2;

export const learnersOf = perWorker((store) => new Learners(store));

/** The learners of one process. They change only here, one change at a time, and only by following the database. */
class Learners {
  private readonly store: Store;
  private readonly replicas = new Map<string, { replica: Replica; patience: Promise<void> }>();
  private readonly changed = new Set<string>();
  private wake: (() => void) | undefined;

  constructor(store: Store) {
    this.store = store;
  }

  /** Returns how to stop. */
  start(): () => Promise<void> {
    const pump = startPump("learning", () => this.follow());
    // Bound to this context, or a wish made inside a transaction would drag the work into it.
    this.wake = AsyncResource.bind(pump.wake);
    const unsubscribe = this.store.subscribe(EXAMPLES_TOPIC, (id) => {
      if (id) this.changed.add(id);
      else for (const replica of this.all()) replica.comparedAt = 0;
      this.wake?.();
    });
    return () => {
      unsubscribe();
      this.wake = undefined;
      return pump.stop();
    };
  }

  /** Undefined while there is nothing to learn from, a long rebuild is under way, or memory is short. */
  async get(where: StepOfFlow, { live }: { live: boolean }): Promise<Learner | undefined> {
    const replica = await this.use(where, live, await encoderOf(this.store));
    // Switching the encoder on must not leave mail to the model until every example has been encoded.
    return (replica?.slowToBuild ? await this.use(where, live, undefined) : replica)?.ready;
  }

  /** Whether there are stored examples that it has yet to learn, or to encode. */
  async isBehind(where: StepOfFlow): Promise<boolean> {
    const replica = await this.use(where, false, await encoderOf(this.store));
    return replica !== undefined && (replica.comparedAt === 0 || replica.behind);
  }

  private async use(where: StepOfFlow, live: boolean, encoder: Encoder | undefined): Promise<Replica | undefined> {
    const entry = this.entryFor(where, encoder);
    if (!entry) return undefined;
    const { replica, patience } = entry;
    replica.usedAt = Date.now();
    replica.live ||= live;
    if (isDue(replica)) this.wake?.();
    await patience;
    return replica;
  }

  private entryFor({ flowId, step, categories }: StepOfFlow, encoder: Encoder | undefined) {
    const wording = new Wording(categories);
    const key = JSON.stringify([flowId, step, wording.key, encoder?.name]);
    // One that was switched off and on again has the same name, but is closed.
    if (this.replicas.get(key)?.replica.encoder !== encoder) this.replicas.delete(key);
    if (!this.replicas.has(key) && this.wake && this.makeRoom()) {
      const replica = new Replica(flowId, step, wording, encoder);
      const patience = Promise.race([replica.whenBuilt(), sleep(PATIENCE, undefined, { ref: false })]);
      this.replicas.set(key, { replica, patience });
    }
    return this.replicas.get(key);
  }

  /** Only idle learners give way: pushing out a busy one would have them rebuild each other without end. */
  private makeRoom(): boolean {
    for (const [key, { replica }] of [...this.replicas].sort(([, a], [, b]) => a.replica.usedAt - b.replica.usedAt)) {
      if (!this.isFull() || !isIdle(replica)) break;
      this.replicas.delete(key);
    }
    return !this.isFull();
  }

  private isFull(): boolean {
    return this.all().reduce((sum, { bytes }) => sum + bytes, 0) >= MAX_BYTES;
  }

  private async follow(): Promise<number> {
    const encoder = await encoderOf(this.store);
    for (const [key, { replica }] of this.replicas)
      if (replica.encoder && replica.encoder !== encoder) this.replicas.delete(key);
    await this.applyChanges();
    for (const [key, { replica }] of this.replicas) {
      if (!isIdle(replica) && isDue(replica)) await replica.compare(this.store);
      await replica.catchUp(this.store);
      if (
        isIdle(replica) &&
        !replica.slowToBuild &&
        (!replica.live || replica.bytes === 0 || this.isSuperseded(replica))
      )
        this.replicas.delete(key);
    }
    await deleteExamples(
      this.store,
      this.all().flatMap((replica) => replica.takeSurplus()),
    );
    return this.all().some(({ behind }) => behind) ? 0 : COMPARE_EVERY;
  }

  private async applyChanges(): Promise<void> {
    const ids = [...this.changed];
    this.changed.clear();
    if (ids.length === 0 || this.replicas.size === 0) return;
    const rows = await examplesById(this.store, ids);
    const gone = new Set(ids).difference(new Set(rows.map(({ id }) => id)));
    for (const replica of this.all()) {
      for (const id of gone) replica.remove(id);
      await replica.add(this.store, rows);
    }
  }

  /** Whether one of a flow's learners will be ready in a moment. */
  isBuilding(flowId: string): boolean {
    return this.all().some(
      (one) => one.flowId === flowId && !one.ready && !one.slowToBuild && (one.behind || one.comparedAt === 0),
    );
  }

  private isSuperseded({ flowId, step, usedAt }: Replica): boolean {
    return this.all().some(
      (other) => other.live && other.flowId === flowId && other.step === step && other.usedAt > usedAt,
    );
  }

  private all(): Replica[] {
    return [...this.replicas.values()].map(({ replica }) => replica);
  }
}

const isDue = ({ comparedAt }: Replica) => Date.now() - comparedAt >= COMPARE_EVERY;
const isIdle = ({ usedAt }: Replica) => Date.now() - usedAt > IDLE;
