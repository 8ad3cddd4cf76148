import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Call, defineOperation, mailboxesInView, wholeList } from "#core/operations/operation.ts";
import { templateText, variablesIn } from "#engine/steps/template.ts";
import { ORDER_NUMBER } from "#features/topics/masking.ts";
import { namedByModel } from "#features/topics/name-by-model.ts";
import { TOPIC_ROUTES } from "#features/topics/recommend.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { hasModel, modelOf } from "#platform/models/models.ts";
import { accept, outdated } from "../accept.ts";
import { awaitsSearch } from "../schedule.ts";
import { type Branch, branchesIn, proposals, type StoredProposal, topicMails } from "../schema.ts";
import { PROPOSALS_LOCK } from "../search.ts";
import { listProposals, openProposal } from "./proposals.ts";

const ofMailbox = z.object({ mailboxId: z.string().optional() });

export const listTopics = defineOperation({
  summary:
    "Lists the recurring topics of answered mail, largest first, each with the route that is recommended for it.",
  scope: "read",
  route: "GET /topics",
  input: ofMailbox,
  async run({ mailboxId }, call) {
    const boxes = await mailboxesInView(call, mailboxId);
    const { items } = await listProposals.run({ status: "all", mailboxId }, call);
    const topics = items.flatMap(({ suggestion, targetFlowId: flowId, ...proposal }) => {
      const [branch] = branchesIn(suggestion);
      if (!branch) return [];
      const { examples: _, placement: __, ...topic } = branch;
      const inUse = boxes.some((box) => box.id === proposal.mailboxId && box.flowId === flowId);
      return { ...topic, ...proposal, flowId, inUse };
    });
    return {
      ...wholeList(topics.sort((a, b) => b.mails - a.mails)),
      /** History is being imported, or has been and is not yet grouped. */
      searching: await awaitsSearch(
        call.store,
        boxes.map(({ id }) => id),
      ),
      hasModel: await hasModel(call.store),
    };
  },
});

export const acceptTopics = defineOperation({
  title: "Topics accepted",
  summary:
    "Saves topics into their flow's draft as categories, and teaches it to sort their mail. It publishes nothing.",
  scope: "design",
  route: "POST /topics/accept",
  input: z.object({
    topics: z
      .array(z.object({ id: z.string(), seen: z.number().optional() }))
      .min(1)
      .max(200),
  }),
  audit: ({ topics }) => ({ ids: topics.map(({ id }) => id) }),
  run: ({ topics }, call) =>
    call.store.transaction(async () => {
      const chosen = new Map<string, StoredProposal>();
      for (const { id, seen } of topics) {
        const { proposal } = await openTopic(id, call);
        if (seen !== undefined && seen !== proposal.updatedAt) throw outdated();
        chosen.set(id, proposal);
      }
      return accept([...chosen.values()], call);
    }, PROPOSALS_LOCK),
});

export const editTopic = defineOperation({
  title: "Topic edited",
  summary: "Changes an open topic's name, description, route or texts. Later searches leave it as it is.",
  scope: "design",
  route: "PUT /topics/:id",
  input: z.object({
    id: z.string(),
    name: z.string().trim().min(1).max(80).optional(),
    description: z.string().max(2000).optional(),
    route: z.enum(TOPIC_ROUTES).optional(),
    template: templateText.optional(),
    translations: z.record(z.string().regex(/^[a-z]{2}$/), templateText).optional(),
  }),
  audit: ({ id }) => ({ id }),
  run: ({ id, ...given }, call) =>
    call.store.transaction(async () => {
      const { proposal, branch } = await openTopic(id, call);
      const { name = branch.name, description = branch.description, route = branch.route } = given;
      const { template = branch.template, translations = branch.translations } = given;
      if (route === "template" && template === null)
        throw new SortroomError("invalid", {
          code: "topic-needs-template",
          message: "This topic has no template yet.",
          remedy: "Write one, or choose another route.",
        });
      const extracts = branch.extracts || variablesIn(template ?? undefined).some(([name]) => name === ORDER_NUMBER);
      await save(proposal, { ...branch, name, description, route, template, translations, extracts }, call);
      return { id };
    }, PROPOSALS_LOCK),
});

export const mergeTopics = defineOperation({
  title: "Topics merged",
  summary:
    "Moves an open topic's mail into another, which keeps its name, route and template. Restoring that one parts them again.",
  scope: "design",
  route: "POST /topics/:id/merge",
  input: z.object({ id: z.string(), into: z.string() }),
  audit: (input) => input,
  run: ({ id, into }, call) =>
    call.store.transaction(async () => {
      const [from, to] = [await openTopic(id, call), await openTopic(into, call)];
      if (id === into || from.proposal.mailboxId !== to.proposal.mailboxId)
        throw new SortroomError("invalid", {
          code: "topics-not-mergeable",
          message: "A topic can be merged only into another topic of the same mailbox.",
          remedy: "Choose another topic.",
        });
      await call.store.db.update(topicMails).set({ proposalId: into }).where(eq(topicMails.proposalId, id));
      await call.store.db.delete(proposals).where(eq(proposals.id, id));
      await save(to.proposal, merged(to.branch, from.branch), call);
      return { id: into };
    }, PROPOSALS_LOCK),
});

export const nameTopics = defineOperation({
  title: "Topics named by the model",
  summary:
    "Has the model name and describe the open topics that nobody has edited, in one call for forty. It sees no mail.",
  scope: "design",
  route: "POST /topics/name",
  input: ofMailbox,
  audit: (input) => input,
  async run(input, call) {
    const model = await modelOf(call.store);
    if (!model)
      throw new SortroomError("invalid", {
        code: "topics-no-model",
        message: "No model is set up to name the topics.",
        remedy: "Choose one under Settings, or edit the names yourself.",
      });
    const open = (await listTopics.run(input, call)).items.filter(({ status, edited }) => status === "open" && !edited);
    for (const [mailboxId, own] of Map.groupBy(open, (topic) => topic.mailboxId)) {
      const named = await namedByModel(model, own, mailboxId);
      await call.store.transaction(async () => {
        for (const { id, name, description } of named) {
          // Somebody may have been quicker than the model.
          const [proposal] = await call.store.db.select().from(proposals).where(eq(proposals.id, id));
          const [branch] = proposal?.status === "open" ? branchesIn(proposal.suggestion) : [];
          if (proposal && branch && !branch.edited) await save(proposal, { ...branch, name, description }, call);
        }
      }, PROPOSALS_LOCK);
    }
    return { named: open.length };
  },
});

/** A template in another language becomes a translation, if it needs no values of its own. */
function merged(kept: Branch, other: Branch): Branch {
  const offered =
    other.template !== null && !other.extracts && other.lookups.length === 0
      ? { ...other.translations, [other.language]: other.template }
      : {};
  const { [kept.language]: _, ...foreign } = offered;
  return {
    ...kept,
    translations: kept.template === null ? {} : { ...foreign, ...kept.translations },
    keywords: [...new Set([...kept.keywords, ...other.keywords])],
    description: `${kept.description} ${other.name}`.trim(),
    mails: kept.mails + other.mails,
    correspondents: kept.correspondents + other.correspondents,
    examples: [...kept.examples.slice(0, 5), ...other.examples.slice(0, 3)],
  };
}

async function openTopic(id: string, call: Call) {
  const proposal = await openProposal(id, call);
  const [branch] = branchesIn(proposal.suggestion);
  if (!branch) throw notFound("proposal");
  return { proposal, branch };
}

async function save({ id, suggestion, updatedAt }: StoredProposal, branch: Branch, { store }: Call) {
  if (suggestion.kind === "rewrite") return;
  const branches = suggestion.branches.with(0, { ...branch, edited: true });
  await store.db
    .update(proposals)
    .set({ suggestion: { ...suggestion, branches }, updatedAt: Math.max(Date.now(), updatedAt + 1) })
    .where(eq(proposals.id, id));
  await store.publish("progress", "proposals");
}
