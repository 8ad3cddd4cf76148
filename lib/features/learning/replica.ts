import { setImmediate as nextTurn } from "node:timers/promises";
import type { Store } from "#platform/db/store.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { unpackVector } from "#platform/encoder/vectors.ts";
import { encodeMail } from "./encoding.ts";
import { examplesById, examplesOfStep, saveVector } from "./examples.ts";
import { Learner } from "./learner.ts";
import type { LearnedExample } from "./schema.ts";
import type { Wording } from "./wording.ts";

const ROWS_AT_ONCE = 200;
/** About a second's work, where they have to be encoded. */
const ENCODED_AT_ONCE = 16;
const SLICE_MS = 5;

/** This process's learner for one wording of one step, kept equal to the stored examples. */
export class Replica {
  readonly flowId: string;
  readonly step: string;
  readonly encoder: Encoder | undefined;
  private readonly wording: Wording;
  private learner: Learner | undefined;
  /** The stored examples that it has been given, whether or not it kept them. */
  private readonly given = new Set<string>();
  private missing: string[] = [];
  private surplus: string[] = [];
  private built = Promise.withResolvers<void>();
  private complete = false;
  private manyToEncode = false;
  /** Only a wording that sorts real mail may delete the examples that it does not need. */
  live = false;
  usedAt = Date.now();
  comparedAt = 0;

  constructor(flowId: string, step: string, wording: Wording, encoder: Encoder | undefined) {
    this.encoder = encoder;
    this.flowId = flowId;
    this.step = step;
    this.wording = wording;
  }

  /** Undefined until it is built: one that has read only the older examples would trust what no longer holds. */
  get ready(): Learner | undefined {
    return this.complete ? this.learner : undefined;
  }

  /** Its examples are older than the encoder, so building it may take minutes. */
  get slowToBuild(): boolean {
    return !this.complete && this.manyToEncode;
  }

  get behind(): boolean {
    return this.missing.length > 0;
  }

  get bytes(): number {
    return this.learner?.bytes ?? 0;
  }

  whenBuilt(): Promise<void> {
    return this.built.promise;
  }

  /** Finds what was added or deleted unannounced, as when a correspondent is erased. */
  async compare(store: Store): Promise<void> {
    const stored = await examplesOfStep(store, this.flowId, this.step);
    this.comparedAt = Date.now();
    // With no example in this wording it could not answer anyway, so a flow that is being edited costs nothing.
    if (!this.learner && !stored.some((row) => this.wording.accepts(row))) return this.built.resolve();
    this.learner ??= new Learner(this.wording.categories);
    const ids = new Set(stored.map(({ id }) => id));
    for (const id of this.given) if (!ids.has(id)) this.remove(id);
    this.missing = [...ids].filter((id) => !this.given.has(id));
  }

  /** Learns one batch of what it lacks, so that a long rebuild holds up no other step. */
  async catchUp(store: Store): Promise<void> {
    const ids = this.missing.slice(0, ROWS_AT_ONCE);
    const rows = this.behind ? await examplesById(store, ids) : [];
    const later = rows.filter((row) => this.lacksVector(row))[ENCODED_AT_ONCE];
    if (later) this.manyToEncode = true;
    const cut = later ? rows.indexOf(later) : rows.length;
    await this.teach(store, rows.slice(0, cut));
    this.missing = [...rows.slice(cut).map(({ id }) => id), ...this.missing.slice(ids.length)];
    if (this.behind || !this.learner) return;
    this.complete = true;
    this.built.resolve();
  }

  async add(store: Store, rows: LearnedExample[]): Promise<void> {
    const own = rows.filter(({ flowId, step }) => flowId === this.flowId && step === this.step);
    if (!this.learner) this.comparedAt = own.length > 0 ? 0 : this.comparedAt;
    else if (this.behind) this.missing.push(...own.map(({ id }) => id));
    else await this.teach(store, own);
  }

  remove(id: string): void {
    if (this.given.delete(id)) this.learner?.forget(id);
  }

  /** The stored examples that are no longer worth keeping. */
  takeSurplus(): string[] {
    return this.live && this.complete ? this.surplus.splice(0) : [];
  }

  private async teach(store: Store, rows: LearnedExample[]): Promise<void> {
    let sliceEnd = performance.now() + SLICE_MS;
    for (const row of rows) {
      if (this.given.has(row.id)) continue;
      const vector = this.encoder && (await this.vectorFor(store, row, this.encoder));
      this.given.add(row.id);
      const dropped = this.learner?.teach({ ...this.wording.exampleFrom(row), vector }) ?? [];
      if (this.live) this.surplus.push(...dropped);
      if (performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }

  private lacksVector({ encoder }: LearnedExample): boolean {
    return this.encoder !== undefined && encoder !== this.encoder.name;
  }

  private async vectorFor(store: Store, row: LearnedExample, encoder: Encoder): Promise<Float32Array | undefined> {
    if (row.vector && !this.lacksVector(row)) return unpackVector(row.vector);
    const vector = this.learner && (await encodeMail(encoder, this.learner.saidIn(row.text)))?.vector;
    if (vector) await saveVector(store, row.id, encoder, vector);
    return vector;
  }
}
