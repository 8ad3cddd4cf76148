import { setImmediate } from "node:timers/promises";
import { mailsBefore, type ReceivedMail } from "#core/conversations/received-mail.ts";
import { type Reading, readingOf } from "#engine/decision/reading.ts";
import { categoriesOf } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { Store } from "#platform/db/store.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { SortedMail } from "./care-positions.ts";
import { readingIn, recall } from "./recorded-answers.ts";
import { type Correction, type MailRecord, recordsFor } from "./replay-records.ts";

const MOST_SORTED = 2000;
const MOST_READ = 10_000;
const BATCH = 100;

/** The newest mail that was sorted into this step's categories, oldest first, and what the calls for it cost. */
export async function sortedMailOf(
  store: Store,
  step: CheckedStep,
  mailboxIds: string[],
  corrections: Map<string | null, Correction>,
) {
  const mails: SortedMail[] = [];
  const paid: Usage[] = [];
  let last: ReceivedMail | undefined;
  for (let read = 0; read < MOST_READ && mails.length < MOST_SORTED; read += BATCH) {
    const batch = await mailsBefore(store, mailboxIds, last ?? null, BATCH);
    const records = await recordsFor(store, batch);
    for (const { id, mail } of batch) {
      const record = mail.automated ? undefined : records.get(id);
      const said = record && recall(record.answers, step, {});
      const answer = said?.outcome === undefined ? undefined : readingIn(said);
      const sorted = answer ?? (record && unread(record, step));
      if (!sorted) continue;
      if (said?.usage) paid.push(said.usage);
      const corrected = asCorrected(sorted, corrections.get(id), step);
      const checked = (corrected ?? answer) !== undefined;
      mails.push({ id, mail: { ...mail, headers: [] }, answer, reading: corrected ?? sorted, checked });
    }
    if (batch.length < BATCH) break;
    last = batch.at(-1);
    await setImmediate();
  }
  return { mails: mails.slice(0, MOST_SORTED).reverse(), paid };
}

/** How it was sorted with no call. */
function unread({ guesses, keywords }: MailRecord, step: CheckedStep): Reading | undefined {
  const guess = recall(guesses, step, {});
  const matched = categoriesOf(step).find((category) => category.keywords.some((one) => keywords.has(one)));
  return guess ? readingIn(guess) : matched && readingOf(matched.name);
}

/** A correction that names another step's category says nothing about this one. */
function asCorrected(sorted: Reading, correction: Correction | undefined, step: CheckedStep): Reading | undefined {
  if (!correction) return undefined;
  const { category, also = [] } = correction;
  const isOwn = (name: string | null) => name === null || categoriesOf(step).some((one) => one.name === name);
  if (![category, ...also].every(isOwn)) return undefined;
  const asked = (name: string | null) => sorted.requests.find((one) => one.category === name) ?? { category: name };
  return { requests: [asked(category), ...also.map(asked)], upset: sorted.upset };
}
