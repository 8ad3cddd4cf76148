import { and, desc, eq, gte } from "drizzle-orm";
import { firstIdAt } from "../../base/id.ts";
import { among } from "../../db/query.ts";
import { type Draft, drafts, JUDGED_TEMPLATE } from "../../db/schema/drafts.ts";
import { runs } from "../../db/schema/runs.ts";
import type { Store } from "../../db/store.ts";
import type { CompiledFlow } from "../../flow/compile.ts";
import { type ReplySettings, reply, templateKeyOf } from "../../steps/reply.ts";
import type { Rung } from "../../steps/step.ts";
import { correspondentOf } from "../correspondent.ts";
import { lowerBound } from "./bound.ts";

const MOST_DRAFTS = 1000;
/** Enough for the highest threshold to be reached. */
const MOST_CORRESPONDENTS = 500;

/** A reply step's template, as it is reached on one rung. */
export interface Route {
  flowId: string;
  step: string;
  templateKey: string;
  rung: Rung;
}

export type Verdict = "unedited" | "edited" | "rejected" | "corrected";

export interface Vote {
  draftId: string;
  createdAt: number;
  verdict: Verdict;
}

export function templatesOf(flow: CompiledFlow) {
  return [...flow.steps].flatMap(([step, checked]) => {
    if (checked.kind.kind !== reply.kind) return [];
    const settings = checked.settings as ReplySettings;
    return { step, settings, templateKey: templateKeyOf(settings) };
  });
}

/** One vote for each correspondent, newest first. However much they write, theirs is the worst that they got. */
export async function votesOn(store: Store, route: Route, mailboxIds: string[], since = 0): Promise<Vote[]> {
  const { id, address, createdAt, status, revision, origins, automatic, approvedRevision, decidedBy, problem } = drafts;
  const rows = await store.db
    .select({ id, address, createdAt, status, revision, origins, automatic, approvedRevision, decidedBy, problem })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(
        JUDGED_TEMPLATE,
        eq(drafts.templateKey, route.templateKey),
        eq(drafts.rung, route.rung),
        gte(id, firstIdAt(since)),
        eq(drafts.step, route.step),
        eq(runs.flowId, route.flowId),
        among(drafts.mailboxId, mailboxIds),
      ),
    )
    .orderBy(desc(id))
    .limit(MOST_DRAFTS);
  const votes = new Map<string, Vote>();
  for (const draft of rows) {
    const verdict = verdictOn(draft);
    const voter = correspondentOf(draft.address);
    const earlier = votes.get(voter);
    if (verdict && (!earlier || (earlier.verdict === "unedited" && verdict !== "unedited")))
      votes.set(voter, { draftId: draft.id, createdAt: draft.createdAt, verdict });
  }
  return [...votes.values()].slice(0, MOST_CORRESPONDENTS);
}

type Judged = Pick<
  Draft,
  "status" | "revision" | "origins" | "automatic" | "approvedRevision" | "decidedBy" | "problem"
>;

/** Anybody can speak against a template. Only a person can speak for it, and never for text that a model had a part in. */
export function verdictOn(draft: Judged): Verdict | undefined {
  const { status, revision, origins, automatic, approvedRevision, decidedBy, problem } = draft;
  if (status === "stale") return problem?.code === "stale-redone" ? "corrected" : undefined;
  // Discarding a send that failed says nothing about its text.
  if (status === "rejected") return automatic || approvedRevision !== null ? undefined : "rejected";
  if (status !== "sent" || !decidedBy) return undefined;
  if (revision > 1) return "edited";
  return decidedBy.kind === "person" && !origins.includes("model") ? "unedited" : undefined;
}

export function tally(votes: Vote[]) {
  const unedited = votes.filter(({ verdict }) => verdict === "unedited").length;
  return { correspondents: votes.length, unedited, bound: lowerBound(unedited, votes.length) };
}
