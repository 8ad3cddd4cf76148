import type { Mailbox } from "#core/mailboxes/schema.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { variablesIn } from "#engine/steps/template.ts";
import { ORDER_NUMBER, oneEach } from "#features/topics/masking.ts";
import { answerIn, type Topic, topicsIn } from "#features/topics/topics.ts";
import { commonest } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { wordsOf } from "#platform/base/text.ts";
import { DAY } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import type { Correspondence, Exchange } from "./exchanges.ts";
import { keywordsFor } from "./keywords.ts";
import type { Branch, Saving } from "./schema.ts";
import { branchTrial } from "./try-branch.ts";
import { type Found, valueFinder } from "./values.ts";

const MOST_TRIED = 100;
const EXAMPLES = 8;
const MONTH = 30 * DAY;

export type FoundTopic = Topic<Exchange & Found>;

/** The topics of a mailbox's exchanges, with what its tables know about each. */
export async function topicsOf(store: Store, mailbox: Mailbox, { exchanges }: Correspondence): Promise<FoundTopic[]> {
  const valuesOf = await valueFinder(store, mailbox.id);
  const known = await mapInSlices(exchanges, async (one) => ({ ...one, ...(await valuesOf(one.mail, one.address)) }));
  return topicsIn(known, { holdBack: true, encode: (await encoderOf(store))?.encode });
}

/** A topic as a category with its steps, tried on its own mail. The `unseen` mails have no say in its keywords. */
export async function branchOf(
  store: Store,
  mailbox: Mailbox,
  topic: FoundTopic,
  correspondence: Correspondence,
  unseen: Set<string>,
): Promise<Branch> {
  const { exchanges: all, heldBack, ...advice } = topic;
  const { texts } = correspondence;
  const used = all.slice(heldBack.length);
  const members = oneEach(used);
  const own = new Set(all.map(({ messageId }) => messageId));
  const others = [...texts].flatMap(([messageId, text]) => (own.has(messageId) || unseen.has(messageId) ? [] : text));
  const variables = new Set(variablesIn(topic.template ?? undefined).map(([name]) => name));
  const lookups = [...variables].flatMap((name) => {
    const ways = members.flatMap((member) => member.lookups.filter(({ as }) => as === name));
    return commonest(ways, ({ column }) => column)[0] ?? [];
  });
  const plan = { ...advice, lookups, extracts: variables.has(ORDER_NUMBER) || lookups.some(({ column }) => column) };
  const mails = members.map(({ mail }) => mail);
  const keywords = topic.template === null ? [] : await keywordsFor(mails, answerIn(topic.template), others);

  const trial = branchTrial(store, mailbox, plan);
  const drafts = await mapInSlices(used.slice(0, MOST_TRIED), ({ mail, address }) => trial(mail, address));
  const drafted = drafts.filter((text) => text !== null).length;
  const sought = keywords.map((keyword) => ` ${wordsOf(keyword).join(" ")} `);
  const hasKeyword = (text = "") => sought.some((keyword) => text.includes(keyword));
  const placements = members.map(({ placement }) => placement);
  return {
    ...plan,
    keywords,
    placement: commonest(placements, (one) => JSON.stringify(one))[0] ?? {},
    mails: all.length,
    replay: {
      tried: drafts.length,
      drafted,
      byKeyword: all.filter(({ messageId }) => hasKeyword(texts.get(messageId))).length,
      others: others.length,
    },
    monthly: monthlySaving(all, drafted / drafts.length, correspondence),
    examples: members.slice(0, EXAMPLES).map(({ messageId, replyId }) => [messageId, replyId]),
  };
}

/** A few days of mail are not scaled up to a month, unless there was too much to read it all. */
function monthlySaving(all: Exchange[], draftedShare: number, { span, cut }: Correspondence): Saving {
  const scale = (draftedShare * MONTH) / Math.max(span, cut ? DAY : MONTH);
  const { calls, cost } = all.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE);
  return {
    mails: all.length * scale,
    byPeople: all.filter(({ byPerson }) => byPerson).length * scale,
    calls: calls * scale,
    cost: cost === null ? null : cost * scale,
  };
}
