import type { Mailbox } from "#core/mailboxes/schema.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { languageOf } from "#engine/mail/language.ts";
import { variablesIn } from "#engine/steps/template.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { phrase } from "#platform/base/phrase.ts";
import { clip, oneLine, wordsOf } from "#platform/base/text.ts";
import { DAY } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import type { Correspondence, Exchange } from "./exchanges.ts";
import { type Group, groupsIn } from "./groups.ts";
import { phrasesIn } from "./keywords.ts";
import { mapInSlices } from "./map-in-slices.ts";
import { type Masked, mask } from "./masking.ts";
import type { Branch, Saving } from "./schema.ts";
import { commonest, SLOT, sentencesOfTemplate } from "./sentences.ts";
import { branchTrial } from "./try-branch.ts";
import { type Found, ORDER_NUMBER, valueFinder } from "./values.ts";
import { wordsIn } from "./wording.ts";

const MOST_BRANCHES = 12;
const MOST_TRIED = 100;
const EXAMPLES = 8;
const MONTH = 30 * DAY;

type Answered = Exchange & Masked & Pick<Found, "lookups">;

/** The branches that could have answered these exchanges. `isWanted` is asked about each template, largest group first. */
export async function branchesFor(
  store: Store,
  mailbox: Mailbox,
  correspondence: Correspondence,
  isWanted: (template: string) => boolean,
): Promise<Branch[]> {
  const valuesOf = await valueFinder(store, mailbox.id);
  const answered = await mapInSlices(correspondence.exchanges, async (exchange): Promise<Answered> => {
    const { values, lookups } = await valuesOf(exchange.mail, exchange.address);
    return { ...exchange, ...mask(exchange.reply, exchange.mail, values), lookups };
  });
  const groups = (await groupsIn(answered)).filter(({ template }) => isWanted(template)).slice(0, MOST_BRANCHES);
  const branches: Branch[] = [];
  for (const group of groups) {
    const branch = await branchOf(store, mailbox, group, correspondence);
    if (branch.replay.drafted > 0) branches.push(branch);
  }
  return branches;
}

async function branchOf(
  store: Store,
  mailbox: Mailbox,
  { template, members, all, leftOut }: Group<Answered>,
  correspondence: Correspondence,
): Promise<Branch> {
  const { texts } = correspondence;
  const own = new Set(all.map(({ messageId }) => messageId));
  const others = [...texts].flatMap(([messageId, text]) => (own.has(messageId) ? [] : text));
  const used = new Set(variablesIn(template).map(([name]) => name));
  const lookups = [...used].flatMap((name) => {
    const ways = members.flatMap((member) => member.lookups.filter(({ as }) => as === name));
    return commonest(ways, ({ column }) => column)[0] ?? [];
  });
  const body = sentencesOfTemplate(template).filter(({ part }) => part === "body");
  const answer = oneLine(body.map(({ text }) => text.replace(SLOT, "[$1]")).join(" "));
  const { phrases, keywords } = await phrasesIn(
    members.map(({ mail }) => mail),
    answer,
    others,
  );
  const written = languageOf(answer);
  const language = LOCALES.find((one) => one === written) ?? (written === "sk" ? "cs" : "en");
  const name = clip((phrases[0] ?? wordsOf(answer).slice(0, 4).join(" ")).replaceAll(" ", "-"), 50) || "template";
  const plan = {
    name,
    template,
    language,
    lookups,
    extracts: used.has(ORDER_NUMBER) || lookups.some(({ column }) => column),
  };

  const trial = branchTrial(store, mailbox, plan);
  const drafts = await mapInSlices(all.slice(0, MOST_TRIED), ({ mail, address }) => trial(mail, address));
  const drafted = drafts.filter((text) => text !== null).length;
  const sought = keywords.map((keyword) => ` ${wordsOf(keyword).join(" ")} `);
  const hasKeyword = (text = "") => sought.some((keyword) => text.includes(keyword));
  return {
    ...plan,
    description: describe(phrases, answer, language),
    keywords,
    placement:
      commonest(
        members.map(({ placement }) => placement),
        (one) => JSON.stringify(one),
      )[0] ?? {},
    mails: all.length,
    correspondents: members.length,
    leftOut,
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

function describe(phrases: string[], answer: string, language: Branch["language"]): string {
  const [gist, said] = [clip(answer, 240), phrases.map((one) => `"${one}"`).join(", ")];
  const { answered, says } = wordsIn(language);
  return phrase(said ? `${answered} ${says}` : answered, { gist, said }).en;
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
