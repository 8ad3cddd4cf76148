import { setImmediate } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import type { Version } from "#core/runs/versions.ts";
import { RUNGS, type Variables, variablesAfter } from "#engine/steps/step.ts";
import { oneVoteEach, templatesOf, type Vote, votesOn } from "#features/auto-send/evidence.ts";
import { LONGEST_TEXT } from "#features/topics/exchange.ts";
import { mask, oneEach, type Value } from "#features/topics/masking.ts";
import { recommend } from "#features/topics/recommend.ts";
import { isObject } from "#platform/base/json.ts";
import { commonest } from "#platform/base/lists.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Rewrite } from "./schema.ts";

const RECENT = 50;
const FEWEST_CHANGED = 5;
const LEAST_CHANGED = 0.4;
const EXAMPLES = 8;

/** The templates that people edit or reject for many of their latest correspondents. */
export async function rewritesIn(store: Store, { flowId, flow }: Version, mailboxId: string): Promise<Rewrite[]> {
  const rewrites: Rewrite[] = [];
  for (const { step, templateKey, settings } of templatesOf(flow)) {
    const votes: Vote[] = [];
    for (const rung of RUNGS) votes.push(...(await votesOn(store, { flowId, templateKey, rung }, [mailboxId])));
    await setImmediate();
    // A wrong category is the sorting's fault, not the template's.
    const own = votes.filter((vote) => vote.step === step && vote.verdict !== "corrected");
    const recent = oneVoteEach(own.sort((a, b) => b.createdAt - a.createdAt)).slice(0, RECENT);
    const changed = recent.filter(({ verdict }) => verdict !== "unedited");
    if (changed.length < Math.max(FEWEST_CHANGED, recent.length * LEAST_CHANGED)) continue;

    const edits = commonest(await editsAmong(store, changed, step), ({ translation }) => translation);
    const translation = edits[0]?.translation;
    const current = settings.translations[translation ?? ""] ?? settings.template;
    const shared = await recommend(oneEach(edits));
    const agreed = edits.length >= changed.length / 2 && shared.leftOut === 0 ? shared.template : null;
    // Replies that were only touched up, in a name or a subject, leave nothing to propose.
    if (agreed && sameWords(agreed, current)) continue;
    rewrites.push({
      step,
      templateKey,
      translation,
      current,
      template: agreed,
      changed: changed.length,
      correspondents: recent.length,
      examples: edits.slice(0, EXAMPLES).map(({ id }) => id),
    });
  }
  return rewrites;
}

async function editsAmong(store: Store, votes: Vote[], step: string) {
  const rows = await store.db
    .select({ id: drafts.id, text: drafts.text, state: runs.state, mail: messages.mail })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .innerJoin(messages, eq(messages.id, drafts.answers))
    .where(
      among(
        drafts.id,
        votes.flatMap(({ draftId, verdict }) => (verdict === "edited" ? draftId : [])),
      ),
    );
  return rows.map(({ id, text, state: { trace }, mail }) => {
    const position = trace.findLastIndex((entry) => entry.step === step);
    const variables = variablesAfter(trace.slice(0, position));
    const language = trace[position]?.detail?.language;
    const translation = typeof language === "string" ? language : undefined;
    return { id, mail, translation, ...mask(text.slice(0, LONGEST_TEXT), mail, valuesIn(variables)) };
  });
}

function valuesIn({ category: _, ...variables }: Variables): Value[] {
  return Object.entries(variables).flatMap(([name, { value }]) =>
    isObject(value)
      ? Object.entries(value).flatMap(([field, cell]) =>
          /^\p{L}[\p{L}\p{N}_]*$/u.test(field) && typeof cell !== "object"
            ? { expression: `${name}.${field}`, text: String(cell) }
            : [],
        )
      : { expression: name, text: String(value) },
  );
}

function sameWords(a: string, b: string): boolean {
  const plain = (template: string) => template.replace(/\{\{.*?\}\}|\s/gs, "");
  return plain(a) === plain(b);
}
