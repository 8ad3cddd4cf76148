import { setImmediate as nextTick } from "node:timers/promises";
import type Database from "better-sqlite3";
import { inThreadsTurn, type LinkEnd } from "./thread-link.ts";

/** How long one commit may gather work before the event loop gets a turn. */
const GROUP_MS = 10;

interface Turn {
  /** Does the work, and returns how to tell the caller once it is committed. */
  work(): Promise<() => void>;
  reject(error: unknown): void;
}

/** Runs transactions one after another. Those that wait together share one commit, and so one disk flush. */
export function takeTurns(writer: Database.Database, link?: LinkEnd) {
  const waiting: Turn[] = [];
  let draining: Promise<void> | undefined;

  async function drain() {
    while (waiting.length > 0) {
      await nextTick();
      await inThreadsTurn(link, commitGroup);
    }
    draining = undefined;
  }

  async function commitGroup() {
    const group = waiting.splice(0, 1);
    const answers: (() => void)[] = [];
    const deadline = performance.now() + GROUP_MS;
    try {
      writer.exec("begin immediate");
      for (const turn of group) {
        answers.push(await (answers.length === 0 ? turn.work() : inSavepoint(turn)));
        if (performance.now() < deadline) group.push(...waiting.splice(0, 1));
      }
      writer.exec("commit");
      for (const answer of answers) answer();
    } catch (error) {
      if (writer.open && writer.inTransaction) writer.exec("rollback");
      for (const turn of group) turn.reject(error);
    }
  }

  /** The first turn needs none: if it fails, nothing else is in the transaction yet. */
  async function inSavepoint(turn: Turn): Promise<() => void> {
    writer.exec("savepoint turn");
    try {
      const answer = await turn.work();
      writer.exec("release turn");
      return answer;
    } catch (error) {
      // A full disk rolls back the whole group.
      if (!writer.inTransaction) throw error;
      writer.exec("rollback to turn; release turn");
      return () => turn.reject(error);
    }
  }

  return {
    idle: async () => draining,
    run<Result>(work: () => Promise<Result>): Promise<Result> {
      return new Promise((resolve, reject) => {
        waiting.push({ work: () => work().then((result) => () => resolve(result)), reject });
        draining ??= drain();
      });
    },
  };
}
