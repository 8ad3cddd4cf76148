import type { Flow } from "#engine/flow/flow.ts";
import { type Conflict, mergeFlows } from "#engine/flow/merge.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { identical } from "#platform/base/json.ts";

export interface Stored {
  revision: number;
  definition: Flow;
}

export interface DraftState {
  flow: Flow;
  /** What the server holds. Until an edit is made, `flow` is its very definition. */
  stored: Stored;
  past: Change[];
  future: Change[];
  conflicts: Conflict[];
  /** Why the last attempt to save failed. */
  failure?: unknown;
}

interface Change {
  before: Flow;
  after: Flow;
  /** Changes with the same key that follow each other closely are undone together. */
  key?: string;
  at: number;
}

type Sent = { base: number; definition: Flow };

interface Options {
  author: string;
  stored: Stored;
  /** Edits of `stored` that an earlier visit could not save. */
  unsaved?: Flow;
  send(edit: Sent): Promise<Stored & { conflicts: Conflict[] }>;
}

const PAUSE = { saving: 600, retrying: 3000, typing: 1500 };
const LONGEST_HISTORY = 200;

/** One person's side of a shared draft: their edits, their own undo history, and the saving that merges with others'. */
export function openDraft({ author, stored, unsaved, send }: Options) {
  let state: DraftState = { flow: unsaved ?? stored.definition, stored, past: [], future: [], conflicts: [] };
  let newest = stored;
  let unconfirmed: Sent | undefined;
  let saving: Promise<Stored | undefined> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listeners = new Set<() => void>();

  function set(changes: Partial<DraftState>) {
    state = { ...state, ...changes };
    for (const listener of listeners) listener();
  }

  function saveIn(delay: number) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  /** Resolves once all edits are stored, or with undefined if that failed. It then keeps trying by itself. */
  function save(): Promise<Stored | undefined> {
    clearTimeout(timer);
    saving ??= sendAll().finally(() => {
      saving = undefined;
    });
    return saving;
  }

  async function sendAll() {
    try {
      while (unconfirmed || isUnsaved(state)) {
        // A save whose answer was lost is repeated as it was. A later edit on the same base would clash with it.
        unconfirmed ??= { base: state.stored.revision, definition: state.flow };
        const answer = await send(unconfirmed);
        const sent = unconfirmed.definition;
        unconfirmed = undefined;
        continueFrom(sent, answer);
      }
      receive(newest);
      return state.stored;
    } catch (failure) {
      if (isSortroomError(failure) && failure.kind !== "unavailable") unconfirmed = undefined;
      else saveIn(PAUSE.retrying);
      set({ failure });
      return undefined;
    }
  }

  function continueFrom(sent: Flow, { revision, conflicts, ...answer }: Stored & { conflicts: Conflict[] }) {
    const definition = identical(sent, answer.definition) ? sent : answer.definition;
    const { flow, conflicts: more } =
      state.flow === sent || definition === sent
        ? { flow: state.flow === sent ? definition : state.flow, conflicts: [] }
        : mergeFlows(withCopies(sent, sent, conflicts), withCopies(state.flow, sent, conflicts), definition, author);
    const all = conflicts.length + more.length > 0 ? [...state.conflicts, ...conflicts, ...more] : state.conflicts;
    set({ flow, stored: { revision, definition }, conflicts: all, failure: undefined });
  }

  /** Takes in what somebody else saved. With unsaved edits there is nothing to do: saving them brings it along. */
  function receive(latest: Stored) {
    if (latest.revision > newest.revision) newest = latest;
    if (newest.revision > state.stored.revision && !isUnsaved(state) && !unconfirmed)
      set({ stored: newest, flow: newest.definition });
  }

  function edit(change: (flow: Flow) => Flow, key?: string) {
    const after = change(state.flow);
    if (after === state.flow) return;
    const last = state.past.at(-1);
    const goesOn = key && last?.key === key && last.after === state.flow && Date.now() - last.at < PAUSE.typing;
    const entry = { before: goesOn ? last.before : state.flow, after, key, at: Date.now() };
    set({ flow: after, past: [...state.past.slice(-LONGEST_HISTORY, goesOn ? -1 : undefined), entry], future: [] });
    saveIn(PAUSE.saving);
  }

  /** Undoing is a merge, so it takes back only this person's change and leaves a colleague's later ones. */
  function travel(from: "past" | "future", to: "past" | "future") {
    const change = state[from].at(-1);
    if (!change) return;
    const { before, after } = change;
    const flow = after === state.flow ? before : mergeFlows(after, before, state.flow, author).flow;
    set({ flow, [from]: state[from].slice(0, -1), [to]: [...state[to], { before: state.flow, after: flow, at: 0 }] });
    saveIn(PAUSE.saving);
  }

  return {
    state: () => state,
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    edit,
    save,
    receive,
    undo: () => travel("past", "future"),
    redo: () => travel("future", "past"),
    settle: (conflict: Conflict) => set({ conflicts: state.conflicts.filter((other) => other !== conflict) }),
    /** Has the server change the draft, in a way that can be undone like any edit. */
    async changeOnServer<Answer extends Stored>(change: (stored: Stored) => Promise<Answer | undefined>) {
      const before = await save();
      const answer = before && (await change(before));
      if (!answer) return undefined;
      receive(answer);
      set({ past: [...state.past, { before: before.definition, after: answer.definition, at: 0 }], future: [] });
      return answer;
    },
  };
}

export function isUnsaved({ flow, stored }: DraftState): boolean {
  return flow !== stored.definition;
}

/** The server set my side of a clash aside as a copy, so what I have typed there since belongs in that copy. */
function withCopies(flow: Flow, sent: Flow, conflicts: Conflict[]): Flow {
  const steps = { ...flow.steps };
  for (const conflict of conflicts) {
    if (conflict.type !== "step") continue;
    const [mine, asSent] = [flow.steps[conflict.step], sent.steps[conflict.step]];
    if (mine && asSent) Object.assign(steps, { [conflict.copy]: mine, [conflict.step]: asSent });
  }
  return { ...flow, steps };
}
