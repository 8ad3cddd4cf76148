import { and, desc, eq, gte, inArray, lt } from "drizzle-orm";
import { IS_REAL } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Draft, drafts, JUDGED_TEMPLATE } from "#core/outbox/schema.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { wayOf } from "#engine/flow/graph.ts";
import { correspondentOf } from "#engine/mail/address.ts";
import { type ReplySettings, templateKeyOf } from "#engine/steps/reply.ts";
import type { Rung } from "#engine/steps/step.ts";
import { firstIdAt } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { lowerBound } from "./bound.ts";
import { type Approach, approachBy } from "./ways.ts";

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
  voter: string;
  step: string | null;
  approach: Approach;
  verdict: Verdict;
}

export function templatesOf(flow: CompiledFlow) {
  return [...flow.steps].flatMap(([step, checked]) => {
    if (checked.kind.answers !== "by-template") return [];
    const settings = checked.settings as ReplySettings;
    return { step, settings, templateKey: templateKeyOf(settings) };
  });
}

/** The newest verdicts on a text, under whatever name its step had. With null, those from every real mailbox. */
export async function votesOn(
  store: Store,
  route: Omit<Route, "step">,
  mailboxIds: string[] | null,
  { since = 0, until }: { since?: number; until?: number } = {},
): Promise<Vote[]> {
  const { id, address, createdAt, step, status, revision, origins, automatic, approvedRevision, decidedBy } = drafts;
  const judged = { status, revision, origins, automatic, approvedRevision, decidedBy, problem: drafts.problem };
  const real = store.db.select({ id: mailboxes.id }).from(mailboxes).where(IS_REAL);
  const rows = await store.db
    .select({ id, address, createdAt, step, ...judged, flowVersionId: runs.flowVersionId, state: runs.state })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(
        JUDGED_TEMPLATE,
        eq(drafts.templateKey, route.templateKey),
        eq(drafts.rung, route.rung),
        gte(id, firstIdAt(since)),
        until === undefined ? undefined : lt(createdAt, until),
        eq(runs.flowId, route.flowId),
        mailboxIds ? among(drafts.mailboxId, mailboxIds) : inArray(drafts.mailboxId, real),
      ),
    )
    .orderBy(desc(id))
    .limit(MOST_DRAFTS);
  const votes: Vote[] = [];
  for (const draft of rows) {
    const verdict = verdictOn(draft);
    if (!verdict || !couldSendItself(draft.state)) continue;
    const [voter, approach] = [correspondentOf(draft.address), await approachOf(store, draft, draft.step)];
    votes.push({ draftId: draft.id, createdAt: draft.createdAt, voter, step: draft.step, approach, verdict });
  }
  return votes;
}

/** A template never sends itself for several requests or to an upset sender, so what people do with those says nothing. */
export function couldSendItself(state: Run["state"]): boolean {
  const { requests = [], upset } = decisionOf(state) ?? {};
  return requests.length < 2 && !upset;
}

export async function approachOf(store: Store, run: Pick<Run, "flowVersionId" | "state">, step: string | null) {
  const { trace } = run.state;
  const position = trace.findLastIndex((entry) => entry.step === step);
  return approachBy(wayOf(trace.slice(0, position), (await compiledVersion(store, run.flowVersionId)).flow.steps));
}

/** One vote for each correspondent, newest first. However much they write, theirs is the worst that they got. */
export function oneVoteEach(votes: Vote[]): Vote[] {
  const kept = new Map<string, Vote>();
  for (const vote of votes) {
    const earlier = kept.get(vote.voter);
    if (!earlier || (earlier.verdict === "unedited" && vote.verdict !== "unedited")) kept.set(vote.voter, vote);
  }
  return [...kept.values()].slice(0, MOST_CORRESPONDENTS);
}

type Judged = Pick<
  Draft,
  "status" | "revision" | "origins" | "automatic" | "approvedRevision" | "decidedBy" | "problem"
>;

/** Anybody can speak against a template. Only a person can speak for it, and never for text that a model had a part in. */
export function verdictOn(draft: Judged): Verdict | undefined {
  const { status, revision, origins, automatic, approvedRevision, decidedBy, problem } = draft;
  if (status === "stale")
    return ["stale-redone", "stale-given-to-agent"].includes(problem?.code ?? "") ? "corrected" : undefined;
  // Discarding a send that failed says nothing about its text.
  if (status === "rejected") return automatic || approvedRevision !== null ? undefined : "rejected";
  if (status !== "sent" || !decidedBy) return undefined;
  if (revision > 1) return "edited";
  return decidedBy.kind === "person" && !origins.includes("model") ? "unedited" : undefined;
}

export function tally(all: Vote[]) {
  const votes = oneVoteEach(all);
  const unedited = votes.filter(({ verdict }) => verdict === "unedited").length;
  return { correspondents: votes.length, unedited, bound: lowerBound(unedited, votes.length) };
}
