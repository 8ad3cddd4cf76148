import { setTimeout as sleep } from "node:timers/promises";
import { mailsById } from "#core/conversations/rows.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Unstored } from "#core/mailboxes/unstored.ts";
import type { Watcher } from "#core/mailboxes/watch.ts";
import { runsThatWaited } from "#core/runs/written-since.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { fewAtOnce } from "#platform/base/few-at-once.ts";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { pastCaps } from "./caps.ts";
import { abandonClaims, claimDrafts, holdDrafts } from "./claim.ts";
import { openCourier } from "./courier.ts";
import { dueDrafts, nextSendAt, postpone, withinLimits } from "./due.ts";
import { writeLetter } from "./letter.ts";
import { alsoReached, answerOthers, askOthers } from "./other-mailboxes.ts";
import { trackOutage } from "./outage.ts";
import { type Attempt, type Outcome, recordOutcomes } from "./outcomes.ts";
import { isPaused } from "./pause.ts";
import type { Draft } from "./schema.ts";
import { type SmtpAccount, type SmtpLine, verifySmtp } from "./smtp.ts";

export interface SenderPorts {
  account(): Promise<SmtpAccount>;
  /** Asks the IMAP server for mail that would make a draft stale. */
  catchUp: Watcher["catchUp"];
  /** Withdraws the drafts' mirrors, and returns the ids of those that must be held. */
  release(draftIds: string[]): Promise<string[]>;
  /** False once another process may have taken over the mailbox. */
  inCharge(): boolean;
}

/** A crash leaves at most this many sends unknown. */
const CLAIMED_AT_ONCE = 16;
const MAILBOXES_AT_ONCE = 24;
const QUICK_GROUP_MS = 50;
const MAILS_WORTH_A_LINE = 4;
const BATCH = 512;
/** How long the IMAP server's word holds before it is asked again. */
const FRESH_FOR = 2 * SECOND;
const LOOK_AGAIN = 5 * SECOND;
const BEHIND_BACKLOG = SECOND / 4;

/** With hundreds of mailboxes sending at once, each would find that word out of date after a single mail, and ask again. */
const admission = perStore(() => fewAtOnce(MAILBOXES_AT_ONCE, FRESH_FOR));

/** Sends one mailbox's approved mail until the returned function is called. */
export function startSender(store: Store, mailbox: Mailbox, ports: SenderPorts): () => Promise<void> {
  const courier = openCourier();
  const outage = trackOutage(store, mailbox.id);
  let recovered = false;
  let stopping = false;

  async function pass(): Promise<number> {
    if (!ports.inCharge()) return LOOK_AGAIN;
    if (!recovered) await abandonClaims(store, mailbox.id);
    recovered = true;
    const wait = ((await nextSendAt(store, mailbox.id)) ?? Number.POSITIVE_INFINITY) - Date.now();
    if (wait > 0 || (await isPaused(store, [mailbox.id]))) {
      const nextCheck = await outage.check(async () => verifySmtp(await ports.account()));
      return Math.min(wait > 0 ? wait : MINUTE, MINUTE, nextCheck);
    }
    return admission(store)(sendDue);
  }

  async function sendDue(): Promise<number> {
    if (stopping || !ports.inCharge()) return LOOK_AGAIN;
    const down = await outage.current();
    if (down?.waitUntil && down.waitUntil > Date.now()) {
      await postpone(store, mailbox.id, down.problem, down.waitUntil);
      return 0;
    }
    const isUnstored = await askServer();
    if (isUnstored === null) return SECOND;

    let freshUntil = Date.now() + FRESH_FOR;
    const due = await dueDrafts(store, mailbox.id, BATCH);
    let batch = await clearOfBacklog(store, due, isUnstored);
    if (batch.length === 0 && due.length > 0) return BEHIND_BACKLOG;
    try {
      const account = await outage.noting(ports.account());
      const allowed = await withinLimits(store, mailbox.id, account, batch);
      if (allowed.length === 0 && batch.length > 0) return LOOK_AGAIN;
      // One mail finds out whether a quota is back.
      batch = down?.waitUntil ? allowed.slice(0, 1) : allowed;
      const reached = await alsoReached(store, mailbox.id, batch);
      if (reached.size > 0) {
        const unsure = new Set(await askOthers(store, mailbox.id, reached));
        batch = batch.filter((draft) => !unsure.has(draft));
        // Their answers may have taken a while.
        const isUnstoredNow = await askServer();
        if (isUnstoredNow === null) return SECOND;
        batch = await clearOfBacklog(store, batch, isUnstoredNow);
        freshUntil = Date.now() + FRESH_FOR;
      }
      batch = await withoutHeld(batch);
      const lines = Math.min(CLAIMED_AT_ONCE, Math.ceil(batch.length / MAILS_WORTH_A_LINE));
      if (lines > 0) await sendBatch(batch, await outage.noting(courier.lines(account, lines)), freshUntil);
    } catch (error) {
      if (!isSortroomError(error)) {
        recovered = false;
        throw error;
      }
      await recordOutcomes(
        store,
        mailbox.id,
        batch.map((draft) => ({ draft, outcome: failure(error) })),
      );
    } finally {
      courier.rest();
    }
    return 0;
  }

  /** Null if it cannot be asked, and then the mailbox's health shows why. */
  function askServer() {
    return ports.catchUp({ early: true }).catch(() => null);
  }

  async function withoutHeld(due: Draft[]): Promise<Draft[]> {
    const held = await pastCaps(store, mailbox, due);
    for (const id of await ports.release(due.filter(({ id }) => !held.has(id)).map(({ id }) => id)))
      held.set(id, MIRROR_CHANGED);
    await holdDrafts(store, mailbox.id, held);
    return due.filter(({ id }) => !held.has(id));
  }

  /** Each commit records the last group's outcomes and claims the next group. */
  async function sendBatch(batch: Draft[], lines: SmtpLine[], freshUntil: number) {
    let attempts: Attempt[] = [];
    // A slow server gets one mail a line, so that a crash leaves no more in doubt than it must.
    for (let start = 0, size = lines.length; ; ) {
      const goOn =
        !stopping && ports.inCharge() && (start === 0 || Date.now() < freshUntil) && lines.every((line) => line.open);
      const group = goOn ? batch.slice(start, start + size) : [];
      const mails = await mailsById(
        store,
        group.map(({ answers }) => answers),
      );
      const claimed = await recordAndClaim(attempts, group);
      if (group.length === 0) return outage.learnFrom(attempts);
      attempts = [];
      const startedAt = Date.now();
      await Promise.all(
        lines.map(async (line) => {
          for (let draft = claimed.shift(); draft; draft = line.open ? claimed.shift() : undefined) {
            attempts.push(await attempt(draft, mails.get(draft.answers)?.mail, line));
          }
        }),
      );
      attempts.push(...claimed.map((draft) => ({ draft, outcome: NOT_TRIED })));
      start += size;
      size = Date.now() - startedAt < QUICK_GROUP_MS ? CLAIMED_AT_ONCE : lines.length;
    }
  }

  async function attempt(draft: Draft, answered: Mail | undefined, line: SmtpLine): Promise<Attempt> {
    try {
      const letter = await writeLetter(store, mailbox, draft, answered);
      return { draft, letter, outcome: ports.inCharge() ? await line.send(letter) : NOT_TRIED };
    } catch (error) {
      return { draft, outcome: failure(error) };
    }
  }

  /** Outcomes are known only here, so a database that is away is waited for. */
  async function recordAndClaim(attempts: Attempt[], group: Draft[]): Promise<Draft[]> {
    for (let claiming = group; ; claiming = []) {
      try {
        return await store.transaction(async () => {
          await recordOutcomes(store, mailbox.id, attempts);
          return claimDrafts(store, mailbox.id, claiming);
        }, mailbox.id);
      } catch (error) {
        // The commit may have gone through unheard, and left claims that nobody will send.
        recovered = false;
        if (stopping || attempts.length === 0) throw error;
        log.error({ error, mailbox: mailbox.id }, "could not record sends");
        await sleep(SECOND);
      }
    }
  }

  const pump = startPump("sender", pass);
  const subscriptions = [
    store.subscribe("outbox", (id = mailbox.id) => id === mailbox.id && pump.wake()),
    answerOthers(store, mailbox.id, ports.catchUp),
  ];
  return async () => {
    stopping = true;
    for (const unsubscribe of subscriptions) unsubscribe();
    await pump.stop();
    courier.close();
  };
}

/** The drafts that no unstored mail can affect. */
async function clearOfBacklog(store: Store, due: Draft[], isUnstored: Unstored | undefined): Promise<Draft[]> {
  if (!isUnstored) return due;
  // What follows a wait is also held by mail from other people.
  const waited = await runsThatWaited(
    store,
    due.flatMap(({ runId }) => runId ?? []),
  );
  return due.filter(({ address, runId }) => !isUnstored(address) && !waited.has(runId));
}

/** For an error that came before anything was handed to the server. */
function failure(error: unknown): Outcome {
  if (isSortroomError(error))
    return { status: error.kind === "unavailable" ? "retry" : "failed", problem: error.problem };
  log.error({ error }, "could not prepare a mail");
  return NOT_TRIED;
}

const NOT_TRIED: Outcome = {
  status: "retry",
  problem: {
    code: "send-not-tried",
    message: "Sending was interrupted before this mail's turn.",
    remedy: "Sortroom tries again by itself.",
  },
};

const MIRROR_CHANGED: Problem = {
  code: "hold-mirror",
  message: "Its copy in the Drafts folder was changed, sent or deleted in another mail program.",
  remedy: "Check that nobody is answering there, then approve it again.",
};
