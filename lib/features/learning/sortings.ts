import { conversationById, mailsById } from "#core/conversations/rows.ts";
import type { Run } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { type Reading, readingOf } from "#engine/decision/reading.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { classify, questionFor } from "#engine/steps/classify.ts";
import { sorts } from "#engine/steps/kinds.ts";
import type { Question } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import type { Source } from "./schema.ts";

/** A `classify` step that a run reached. */
export interface Sorting {
  /** Its place in the trace. */
  position: number;
  source: Source;
  question: Question;
  /** Null is "none of these"; undefined, that the step has not decided. */
  category: string | null | undefined;
  /** All that the step made of the mail, once it has decided. */
  reading: Reading | undefined;
  byKeyword: boolean;
}

export async function sortingsOf(store: Store, run: Run): Promise<Sorting[]> {
  const { flowId, mailboxId, conversationId, messageId, state } = run;
  if (!state.trace.some(sorts)) return [];
  const { flow } = await compiledVersion(store, run.flowVersionId);
  const { address, unanswered } = await conversationById(store, conversationId);
  const ids = [...unanswered.slice(0, Math.max(0, unanswered.indexOf(messageId))), messageId];
  const found = await mailsById(store, ids);
  const mails = ids.flatMap((id) => found.get(id)?.mail ?? []);
  const questions = questionsOf(flow, mails);
  return state.trace.flatMap(({ step, outcome, category = null, reading = readingOf(category), detail }, position) => {
    const question = questions.find((asked) => asked.step === step);
    if (!question) return [];
    return {
      position,
      source: { flowId, mailboxId, conversationId, messageId, address },
      question,
      category: outcome ? category : undefined,
      reading: outcome ? reading : undefined,
      byKeyword: detail?.keyword !== undefined,
    };
  });
}

/** What each `classify` step of a flow asks. */
export function questionsOf(flow: CompiledFlow, unanswered: Mail[] = []): Question[] {
  return sortStepsOf(flow).map(({ step, settings }) => questionFor(settings, { step, unanswered }));
}

export function sortStepsOf({ steps }: CompiledFlow) {
  return [...steps]
    .filter(([, { kind }]) => kind.sorts)
    .map(([step, { settings }]) => ({ step, settings: classify.settings.parse(settings) }));
}
