import { and, desc, eq, gte } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "#core/conversations/schema.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { cursor, pageOfItems } from "#core/operations/concise.ts";
import { type Call, defineOperation, mailboxesInView, visibleMailboxes } from "#core/operations/operation.ts";
import { ROUTES } from "#engine/decision/decide.ts";
import { liveVersion } from "#features/flows/flow-drafts.ts";
import { flowId, readableFlow, requireFlow } from "#features/flows/operations/access.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { isMark } from "#features/reports/count-topics.ts";
import { addCounts } from "#features/reports/counts.ts";
import { period } from "#features/reports/period.ts";
import { topicSums } from "#features/reports/report.ts";
import { PATIENCE, rollUp } from "#features/reports/roll-up.ts";
import { type Counts, type TopicCounts, topicExamples } from "#features/reports/schema.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { currentChoice } from "#platform/models/models.ts";
import { figuresOf } from "./figures.ts";
import { recommend } from "./recommend.ts";
import { publishSwitch } from "./switch.ts";
import { keysFor, type Setting, settingsOf } from "./topics.ts";

const EXAMPLES_PER_MARK = 3;

export const listDecisions = defineOperation({
  summary: "Gives each topic's mail by route, how often people changed the result, its cost, and a recommendation.",
  scope: "read",
  assistants: true,
  route: "GET /decisions",
  input: z.object(period),
  async run({ days, mailboxId }, call) {
    const { store } = call;
    const boxes = await mailboxesToShow(call, mailboxId);
    const complete = await rollUp(store, PATIENCE.page);
    const { from, to, sums } = await topicSums(store, boxes, days);
    const flows = [];
    for (const id of new Set(boxes.flatMap((mailbox) => mailbox.flowId ?? []))) {
      const [flow, live] = [await readableFlow(call, id), await published(store, id)];
      if (!flow || !live) continue;
      const rows = live.settings.map((setting) => ({
        setting,
        figures: figuresOf(sumOf(keysFor(setting, live.settings, id, Object.keys(sums)), sums)),
      }));
      const sortedBy = (step: string) =>
        rows.reduce((sum, { setting, figures }) => sum + (setting.step === step ? figures.mails : 0), 0);
      const topics = rows.map(({ setting, figures }) => ({
        ...setting,
        ...figures,
        recommendation: recommend(setting, figures, sortedBy(setting.step)),
      }));
      flows.push({ id, name: flow.name, version: live.number, changeable: flow.changeable, topics });
    }
    return { from, to, complete, sample: !boxes.every(isReal), flows };
  },
  tool: {
    name: "read_insights",
    arguments: { topics: z.literal(true), days: "days", cursor },
    answer({ from, to, complete, flows }, given, { url }) {
      const topics = flows.flatMap(({ id, topics }) =>
        topics.map(({ description: _description, byBranch: _byBranch, obstacles: _obstacles, ...topic }) => ({
          flow: id,
          ...topic,
        })),
      );
      return { from, to, stillCounting: !complete, ...pageOfItems(topics, given.cursor), link: `${url}/decisions` };
    },
  },
});

export const listTopicExamples = defineOperation({
  summary:
    'Lists a topic\'s newest conversations for each cause of escalation and each kind of change. With no `category` it is "none of these".',
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/topic-examples",
  input: z.object({ ...flowId, step: z.string(), category: z.string().optional(), ...period }),
  async run({ id, step, category = null, days, mailboxId }, call) {
    const { store, actor } = call;
    await requireFlow(call, id);
    const boxes = await mailboxesToShow(call, mailboxId);
    const { settings = [] } = (await published(store, id)) ?? {};
    const { from, sums } = await topicSums(store, boxes, days);
    const keys = keysFor(settingIn(settings, step, category), settings, id, Object.keys(sums));
    const mailboxIds = boxes.map((mailbox) => mailbox.id);
    const { conversationId, day } = topicExamples;
    const found = [];
    for (const key of keys) {
      for (const mark of Object.keys(sums[key] ?? {}).filter(isMark)) {
        const newest = await store.db
          .select({ conversationId, day, subject: conversations.subject })
          .from(topicExamples)
          .innerJoin(conversations, eq(conversations.id, conversationId))
          .where(
            and(
              and(eq(topicExamples.topic, key), eq(topicExamples.mark, mark), gte(day, from)),
              among(conversations.mailboxId, mailboxIds),
              shownTo(actor, conversations.address),
            ),
          )
          .orderBy(desc(day), desc(conversationId))
          .limit(EXAMPLES_PER_MARK);
        found.push(...newest.map((example) => ({ mark, ...example })));
      }
    }
    const once = new Map(found.map((example) => [`${example.mark} ${example.conversationId}`, example]));
    return { items: [...once.values()] };
  },
});

export const switchTopic = defineOperation({
  title: "Topic switched",
  summary:
    "Gives a category's new mail to its branch, the agent or people. It publishes a version with this one change; other edits stay in the draft.",
  scope: "publish",
  route: "POST /flows/:id/switch",
  input: z.object({ ...flowId, step: z.string(), category: z.string(), route: z.enum(ROUTES) }),
  audit: (input) => input,
  run: ({ id, step, category, route }, call) =>
    call.store.transaction(async () => {
      const { store, author } = call;
      await requireFlow(call, id, "change");
      const live = await published(store, id);
      if (!live) throw notFound("flow version");
      const setting = { ...settingIn(live.settings, step, category), category };
      const version = setting.route === route ? live.number : await publishSwitch(store, live, setting, route, author);
      return { id, step, category, route, version };
    }, id),
});

/** Until a real mailbox is connected, the sample shows what the screen is for. */
async function mailboxesToShow(call: Call, mailboxId: string | undefined): Promise<Mailbox[]> {
  const boxes = await mailboxesInView(call, mailboxId);
  return boxes.length > 0 ? boxes : visibleMailboxes(call);
}

async function published(store: Store, id: string) {
  const live = await liveVersion(store, id);
  return live && { ...live, settings: settingsOf(live.definition, (await currentChoice(store)) !== undefined) };
}

function settingIn(settings: Setting[], step: string, category: string | null): Setting {
  const setting = settings.find((one) => one.step === step && one.category === category);
  if (setting) return setting;
  throw new SortroomError("missing", {
    code: "topic-gone",
    message: `The published flow has no Sort step "${step}" with this category.`,
    remedy: "Look at its topics again.",
    values: { step },
  });
}

const sumOf = (keys: string[], sums: TopicCounts) =>
  keys.reduce<Counts>((sum, key) => addCounts(sum, sums[key] ?? {}), {});
