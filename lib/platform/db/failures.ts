import { isSortroomError, type Problem, SortroomError } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";

const RESTORE = "Stop Sortroom and run `sortroom doctor`, which names the backup to restore.";

export const DAMAGED: Problem = { code: "database-damaged", message: "The database is damaged.", remedy: RESTORE };
export const LOST: Problem = {
  code: "database-lost",
  message: "The database is missing or empty, but its data folder has held an installation.",
  remedy: RESTORE,
};
export const FOREIGN: Problem = {
  code: "database-foreign",
  message: "The file sortroom.db is not a Sortroom database.",
  remedy: RESTORE,
};

/** By the codes of SQLite, of PostgreSQL and of the operating system. */
const FAILURES: [RegExp, Problem][] = [
  [/^(SQLITE_CORRUPT|SQLITE_NOTADB|XX00[12])/, DAMAGED],
  [
    /^(SQLITE_READONLY|25006|42501|EROFS)/,
    {
      code: "database-read-only",
      message: "The database cannot be written to.",
      remedy:
        "Check the owner and permissions of the data folder and of each sortroom.db file in it, and that the disk is not read-only. On PostgreSQL, connect to the primary as a user who may write.",
    },
  ],
  [
    /^(SQLITE_FULL|53100|ENOSPC|EDQUOT)/,
    {
      code: "disk-full",
      message: "The database's disk is full, so nothing can be stored.",
      remedy: "Make room on it. New mail is safe on the mail server meanwhile.",
    },
  ],
  [
    /^SQLITE_IOERR/,
    {
      code: "disk-failing",
      message: "The disk refused to read or write the database.",
      remedy: "Check that it has room, and look for disk errors in the system's log.",
    },
  ],
  [
    /^SQLITE_BUSY/,
    {
      code: "database-locked",
      message: "Another program has locked the database.",
      remedy: "Close whatever else has sortroom.db open, such as a database browser.",
    },
  ],
];

/** What a library's error means for the person who runs Sortroom, if the database or its disk is at fault. */
export function databaseFailure(error: unknown): SortroomError | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = "code" in error ? String(error.code) : "";
  const [, problem] = FAILURES.find(([codes]) => codes.test(code)) ?? [];
  return problem ? new SortroomError("unavailable", problem, { cause: error }) : databaseFailure(error.cause);
}

/** The error as it may be shown, if it is ours or the database's. */
export function knownError(error: unknown): SortroomError | undefined {
  return isSortroomError(error) ? error : databaseFailure(error);
}

export function needsRestore({ code }: Problem): boolean {
  return [DAMAGED, LOST, FOREIGN].some((one) => one.code === code);
}

/** A mailbox that syncs writes more often than this, so a failure that lasts is met again. */
const PASSES_AFTER = MINUTE;

export type Condition = ReturnType<typeof watchCondition>;

/** Damage lasts until a check of the whole file finds none. */
export type Finding = { damage: Problem | null } | { passing: Problem };

/** What this process has found wrong with the database. It is kept in memory, since the database may not store it. */
export function watchCondition(tell: (finding: Finding) => void = () => {}) {
  let damage: Problem | null = null;
  let passing: { problem: Problem; at: number } | undefined;

  function heard(finding: Finding): void {
    if ("damage" in finding) damage = finding.damage;
    else passing = { problem: finding.passing, at: performance.now() };
  }

  function found(finding: Finding): void {
    heard(finding);
    tell(finding);
  }

  return {
    /** What the other thread has found. */
    heard,
    /** Takes any error, and keeps those that are the database's. */
    note(error: unknown): void {
      const problem = databaseFailure(error)?.problem;
      if (problem) found(needsRestore(problem) ? { damage: problem } : { passing: problem });
    },
    /** The result of reading the whole file. */
    checked: (result: Problem | null): void => found({ damage: result }),
    problem: (): Problem | null =>
      damage ?? (passing && performance.now() - passing.at < PASSES_AFTER ? passing.problem : null),
  };
}
