import { eq, or } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { newId } from "#platform/base/id.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { branchesFor } from "./branches.ts";
import { correspondenceOf } from "./exchanges.ts";
import { rewritesIn } from "./rewrites.ts";
import { proposalSearches, proposals, type StoredProposal, type Suggestion } from "./schema.ts";
import { gistOf, likeness, sentencesOfTemplate } from "./sentences.ts";

/** Until a flow has run on this many mails, imported history says more about the mailbox than the flow does. */
const FEW_RUNS = 20;
const SAME_TEMPLATE = 0.7;
/** Searching takes at most this share of the time. */
const DUTY = 1 / 500;

const underWay = perStore(() => new Map<string, Promise<void>>());

/** Replaces a mailbox's open proposals with what its mail supports now. It calls no model. */
export function searchProposals(store: Store, mailbox: Mailbox): Promise<void> {
  const searches = underWay(store);
  const search = searches.get(mailbox.id) ?? searchNow(store, mailbox).finally(() => searches.delete(mailbox.id));
  searches.set(mailbox.id, search);
  return search;
}

async function searchNow(store: Store, mailbox: Mailbox) {
  const at = Date.now();
  const suggestions = await suggestionsFor(store, mailbox);
  await store.transaction(async () => {
    const stored = await proposalsAbout(store, mailbox);
    const open = stored.filter(({ status, mailboxId }) => status === "open" && mailboxId === mailbox.id);
    await store.db.delete(proposals).where(
      among(
        proposals.id,
        open.map(({ id }) => id),
      ),
    );
    // Somebody may have decided on one while the mail was being read.
    const fresh = suggestions.filter(
      (one) => !stored.some((old) => old.status !== "open" && isSame(old.suggestion, one)),
    );
    await store.insertAll(
      proposals,
      fresh.map((suggestion) => {
        const targetFlowId = suggestion.kind === "first-flow" ? null : mailbox.flowId;
        const position = open.findIndex(
          (old) => old.targetFlowId === targetFlowId && isSame(old.suggestion, suggestion),
        );
        const [old] = position < 0 ? [] : open.splice(position, 1);
        const unchanged = old && changeIn(old.suggestion) === changeIn(suggestion);
        const row = { id: old?.id ?? newId(), mailboxId: mailbox.id, targetFlowId, status: "open" as const };
        return { ...row, updatedAt: unchanged ? old.updatedAt : at, suggestion };
      }),
    );
    const search = { mailboxId: mailbox.id, at, nextAt: at + Math.max(MINUTE, (Date.now() - at) / DUTY) };
    await store.db
      .insert(proposalSearches)
      .values(search)
      .onConflictDoUpdate({ target: proposalSearches.mailboxId, set: search });
    await store.publish("progress", "proposals");
  }, PROPOSALS_LOCK);
}

export const PROPOSALS_LOCK = "proposals";

async function suggestionsFor(store: Store, mailbox: Mailbox): Promise<Suggestion[]> {
  const version = await publishedVersion(store, mailbox.flowId);
  const decided = (await proposalsAbout(store, mailbox)).filter(({ status }) => status !== "open");
  const correspondence = await correspondenceOf(store, mailbox);
  const rewrites = version ? await rewritesIn(store, version, mailbox.id) : [];
  const suggestions = rewrites.map((rewrite): Suggestion => ({ kind: "rewrite", rewrite }));

  const hadFirstFlow = decided.some(
    ({ suggestion, mailboxId }) => suggestion.kind === "first-flow" && mailboxId === mailbox.id,
  );
  const justImported = correspondence.handled < FEW_RUNS && correspondence.exchanges.some(({ history }) => history);
  if (!hadFirstFlow && (!version || justImported)) {
    const branches = await branchesFor(store, mailbox, correspondence, unlike([]));
    return branches.length > 0 ? [{ kind: "first-flow", branches }, ...suggestions] : suggestions;
  }
  if (!version) return suggestions;

  const steps = [version.flow.definition, (await currentDraft(store, version.flowId)).definition].flatMap(({ steps }) =>
    Object.values(steps),
  );
  const known = [
    ...steps.flatMap(({ template, translations }) => [template, ...Object.values(translations ?? {})]),
    ...decided.flatMap(({ suggestion }) =>
      suggestion.kind === "rewrite" ? [] : suggestion.branches.map(({ template }) => template),
    ),
  ];
  const branches = await branchesFor(
    store,
    mailbox,
    correspondence,
    unlike(known.filter((text) => typeof text === "string")),
  );
  return [...branches.map((branch): Suggestion => ({ kind: "category", branches: [branch] })), ...suggestions];
}

/** What was decided about a flow holds for every mailbox that it serves. */
function proposalsAbout(store: Store, { id, flowId }: Mailbox): Promise<StoredProposal[]> {
  const ofFlow = flowId ? eq(proposals.targetFlowId, flowId) : undefined;
  return store.db
    .select()
    .from(proposals)
    .where(or(eq(proposals.mailboxId, id), ofFlow));
}

const gistOfTemplate = (template: string) => gistOf(sentencesOfTemplate(template));

function unlike(templates: string[]): (template: string) => boolean {
  const gists = templates.map(gistOfTemplate);
  return (template) => {
    const gist = gistOfTemplate(template);
    return gists.every((other) => likeness(gist, other) < SAME_TEMPLATE);
  };
}

function isSame(a: Suggestion, b: Suggestion): boolean {
  if (a.kind === "rewrite" && b.kind === "rewrite")
    return a.rewrite.step === b.rewrite.step && a.rewrite.templateKey === b.rewrite.templateKey;
  if (a.kind === "category" && b.kind === "category") return !unlike([a.branches[0].template])(b.branches[0].template);
  return a.kind === b.kind;
}

/** What accepting it would write, without the figures. */
function changeIn(suggestion: Suggestion): string {
  if (suggestion.kind === "rewrite")
    return JSON.stringify([suggestion.rewrite.template, suggestion.rewrite.translation]);
  return JSON.stringify(
    suggestion.branches.map(({ name, template, keywords, lookups }) => [name, template, keywords, lookups]),
  );
}
