import { and, eq, isNull, ne, or } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { publishedVersion, type Version } from "#core/runs/versions.ts";
import { expanded } from "#engine/flow/calls.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { gistOf, likeness, sentencesOfTemplate } from "#features/topics/sentences.ts";
import { newId } from "#platform/base/id.ts";
import { commonest } from "#platform/base/lists.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { branchOf, type FoundTopic, topicsOf } from "./branches.ts";
import { correspondenceOf, type Exchange } from "./exchanges.ts";
import { rewritesIn } from "./rewrites.ts";
import { branchesIn, proposalSearches, proposals, type StoredProposal, type Suggestion, topicMails } from "./schema.ts";

/** Until a flow has run on this many mails, imported history says more about the mailbox than the flow does. */
const FEW_RUNS = 20;
const MOST_TOPICS = 60;
const SAME_TEMPLATE = 0.7;
/** Searching takes at most this share of the time. */
const DUTY = 1 / 500;

export const PROPOSALS_LOCK = "proposals";

/** With no suggestion, it is a topic that the flow has no use for. */
interface Finding {
  suggestion?: Suggestion;
  topic?: FoundTopic;
}

const underWay = perWorker(() => new Map<string, Promise<void>>());

/** Replaces a mailbox's open proposals with what its mail supports now. It calls no model. */
export async function searchProposals(store: Store, mailbox: Mailbox): Promise<void> {
  // A search under way may have read the mail before what the caller has just changed.
  await Promise.allSettled([underWay(store).get(mailbox.id)]);
  await joinSearch(store, mailbox);
}

/** The same, for a caller whom a search that is already under way will serve. */
export function joinSearch(store: Store, mailbox: Mailbox): Promise<void> {
  const searches = underWay(store);
  const search = searches.get(mailbox.id) ?? searchNow(store, mailbox).finally(() => searches.delete(mailbox.id));
  searches.set(mailbox.id, search);
  return search;
}

async function searchNow(store: Store, mailbox: Mailbox) {
  const at = Date.now();
  const { findings, strays, heldBack } = await findingsFor(store, mailbox);
  await store.transaction(async () => {
    // Read only now, since somebody may have decided on one while the mail was being read.
    const stored = await proposalsAbout(store, mailbox);
    const earlier = await store.db.select().from(topicMails).where(eq(topicMails.mailboxId, mailbox.id));
    const ownerOf = new Map(
      earlier.map(({ messageId, proposalId }) => [messageId, stored.find(({ id }) => id === proposalId)]),
    );
    const replaced = new Set(stored.filter((one) => one.mailboxId === mailbox.id && !isSettled(one)));
    const gone = [...replaced].map(({ id }) => id);
    const rows: StoredProposal[] = [];
    const mails: (typeof topicMails.$inferSelect)[] = [];
    function file(exchanges: Exchange[], proposalId: string | null, isHeld: (one: Exchange) => boolean) {
      for (const one of exchanges) {
        const { messageId, replyId } = one;
        const owner = ownerOf.get(messageId);
        if (!owner || !isSettled(owner))
          mails.push({ messageId, replyId, mailboxId: mailbox.id, proposalId, heldBack: isHeld(one) });
      }
    }

    for (const { suggestion, topic } of findings) {
      const old =
        (topic && formerSelf(topic, ownerOf)) ?? stored.find((one) => suggestion && isSame(one.suggestion, suggestion));
      if (old && isSettled(old)) file(topic?.exchanges ?? [], old.id, () => true);
      else if (suggestion) {
        const targetFlowId = suggestion.kind === "first-flow" ? null : mailbox.flowId;
        const heir = old?.targetFlowId === targetFlowId && replaced.delete(old) ? old : undefined;
        const updatedAt = heir && changeIn(heir.suggestion) === changeIn(suggestion) ? heir.updatedAt : at;
        const id = heir?.id ?? newId();
        rows.push({ id, mailboxId: mailbox.id, targetFlowId, status: "open", decidedBy: null, updatedAt, suggestion });
        const held = new Set<Exchange>(topic?.heldBack);
        file(topic?.exchanges ?? [], id, (one) => held.has(one));
      }
    }
    file(strays, null, ({ messageId }) => heldBack.has(messageId));

    await store.db.delete(proposals).where(among(proposals.id, gone));
    await store.db.delete(topicMails).where(and(eq(topicMails.mailboxId, mailbox.id), isNull(topicMails.proposalId)));
    await store.insertAll(proposals, rows);
    await store.insertAll(topicMails, await stillStored(store, mails));
    const search = { mailboxId: mailbox.id, at, nextAt: at + Math.max(MINUTE, (Date.now() - at) / DUTY) };
    await store.db
      .insert(proposalSearches)
      .values(search)
      .onConflictDoUpdate({ target: proposalSearches.mailboxId, set: search });
    await store.publish("progress", "proposals");
  }, PROPOSALS_LOCK);
}

/** What a person has decided, edited or merged is theirs, and no search changes it. */
function isSettled({ status, suggestion }: StoredProposal): boolean {
  return status !== "open" || branchesIn(suggestion).some(({ edited }) => edited);
}

/** The proposal that had most of a topic's mails, among those that the last search saw. */
function formerSelf({ exchanges }: FoundTopic, ownerOf: Map<string, StoredProposal | undefined>) {
  const seen = exchanges.filter(({ messageId }) => ownerOf.has(messageId));
  const same = commonest(seen.map(({ messageId }) => ownerOf.get(messageId)));
  return same.length * 2 >= seen.length ? same[0] : undefined;
}

/** A mail may have been erased meanwhile. */
async function stillStored<Row extends { messageId: string }>(store: Store, rows: Row[]): Promise<Row[]> {
  const wanted = among(
    messages.id,
    rows.map(({ messageId }) => messageId),
  );
  const ids = new Set((await store.db.select({ id: messages.id }).from(messages).where(wanted)).map(({ id }) => id));
  return rows.filter(({ messageId }) => ids.has(messageId));
}

async function findingsFor(store: Store, mailbox: Mailbox) {
  const version = await publishedVersion(store, mailbox.flowId);
  const correspondence = await correspondenceOf(store, mailbox);
  const { handled, exchanges } = correspondence;
  const founding = (await proposalsAbout(store, mailbox)).find(
    ({ suggestion, status, targetFlowId }) =>
      suggestion.kind === "first-flow" && status === "accepted" && targetFlowId === mailbox.flowId,
  );
  const justImported = handled < FEW_RUNS && exchanges.some(({ history }) => history);
  const kind = !version || (justImported && !founding) ? "first-flow" : "category";
  const known = version && kind === "category" ? await templatesIn(store, version) : [];

  const topics = await topicsOf(store, mailbox, correspondence);
  const sorted = new Set(topics.flatMap((topic) => topic.exchanges.map(({ messageId }) => messageId)));
  const strays = exchanges.filter(({ messageId }) => !sorted.has(messageId));
  // The newest fifth of the one-offs is held back too, or an audition would meet only mail that has a branch.
  const held = [...topics.flatMap((topic) => topic.heldBack), ...strays.slice(0, Math.floor(strays.length / 5))];
  const heldBack = new Set(held.map(({ messageId }) => messageId));
  const findings: Finding[] = [];
  for (const topic of topics.slice(0, MOST_TOPICS)) {
    const branch = await branchOf(store, mailbox, topic, correspondence, heldBack);
    // Mail that already has a category gains nothing from another, unless that brings a template.
    const isNew =
      branch.template === null
        ? kind === "first-flow" || branch.placement.category === undefined
        : !known.some((template) => sameTemplate(template, branch.template));
    findings.push({ topic, suggestion: isNew ? { kind, branches: [branch] } : undefined });
  }
  for (const rewrite of version ? await rewritesIn(store, version, mailbox.id) : [])
    findings.push({ suggestion: { kind: "rewrite", rewrite } });
  return { findings, strays, heldBack };
}

async function templatesIn(store: Store, { flow, flowId }: Version): Promise<string[]> {
  return [flow.definition, expanded((await currentDraft(store, flowId)).definition)]
    .flatMap(({ steps }) => Object.values(steps))
    .flatMap(({ template, translations }) => [template, ...Object.values(translations ?? {})])
    .filter((text) => typeof text === "string");
}

/** What was decided about a flow holds for every mailbox that it serves. */
function proposalsAbout(store: Store, { id, flowId }: Mailbox): Promise<StoredProposal[]> {
  const ofFlow = flowId ? and(eq(proposals.targetFlowId, flowId), ne(proposals.status, "open")) : undefined;
  return store.db
    .select()
    .from(proposals)
    .where(or(eq(proposals.mailboxId, id), ofFlow));
}

function sameTemplate(a: string | null, b: string | null): boolean {
  return !!a && !!b && likeness(gistOf(sentencesOfTemplate(a)), gistOf(sentencesOfTemplate(b))) >= SAME_TEMPLATE;
}

function isSame(a: Suggestion, b: Suggestion): boolean {
  if (a.kind === "rewrite" && b.kind === "rewrite")
    return a.rewrite.step === b.rewrite.step && a.rewrite.templateKey === b.rewrite.templateKey;
  return branchesIn(a).some((one) => branchesIn(b).some((other) => sameTemplate(one.template, other.template)));
}

/** What accepting it would write, without the figures. */
function changeIn(suggestion: Suggestion): string {
  if (suggestion.kind === "rewrite")
    return JSON.stringify([suggestion.rewrite.template, suggestion.rewrite.translation]);
  return JSON.stringify(
    branchesIn(suggestion).map(({ name, route, template, translations, keywords, lookups }) => [
      name,
      route,
      template,
      translations,
      keywords,
      lookups,
    ]),
  );
}
