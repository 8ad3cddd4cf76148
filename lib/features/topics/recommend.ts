import { languageOf } from "#engine/mail/language.ts";
import { variablesIn } from "#engine/steps/template.ts";
import { commonest, spread } from "#platform/base/lists.ts";
import type { Masked } from "./masking.ts";
import { canJudge } from "./particulars.ts";
import { bodyOf, SLOT } from "./sentences.ts";
import { type Judging, type Obstacle, sharedText } from "./shared-text.ts";

export const TOPIC_ROUTES = ["template", "look-up", "agent", "person"] as const;
type TopicRoute = (typeof TOPIC_ROUTES)[number];

export type Reason = "same-answer" | "from-table" | "depends-on-customer" | "action" | "file" | "varied" | "language";

export interface Recommendation {
  route: TopicRoute;
  reason: Reason;
  /** Null where no fixed text is safe. */
  template: string | null;
  translations: Record<string, string>;
  /** Of most of the answers. */
  language: string;
  /** Sentences of the usual answer that the template lacks, since their values vary and no variable accounts for them. */
  leftOut: number;
}

type Reply = Masked & { hasFile?: boolean };

const MOST_CONSULTED = 120;
const BY_OBSTACLE: Record<Obstacle, [TopicRoute, Reason]> = {
  file: ["person", "file"],
  action: ["person", "action"],
  event: ["look-up", "depends-on-customer"],
  state: ["look-up", "depends-on-customer"],
  values: ["look-up", "depends-on-customer"],
  varied: ["agent", "varied"],
};

/** How to answer a topic, judged by its replies, each to a different correspondent. */
export async function recommend(replies: Reply[], isStock?: Judging["isStock"]): Promise<Recommendation> {
  const [[language, usual] = ["en", []], ...others] = byLanguage(spread(replies, MOST_CONSULTED));
  const none = { template: null, translations: {}, language, leftOut: 0 };
  if (!canJudge(language)) return { ...none, route: "agent", reason: "language" };
  const shared = await sharedText(usual, { language, isStock });
  if ("obstacle" in shared) {
    const [route, reason] = BY_OBSTACLE[shared.obstacle];
    return { ...none, route, reason };
  }
  const { template, leftOut } = shared;
  const needs = (text: string) => new Set(variablesIn(text).flatMap(([name]) => (name === "sender" ? [] : name)));
  const translations: Record<string, string> = {};
  for (const [other, own] of others.filter(([other]) => canJudge(other))) {
    const translated = await sharedText(own, { language: other, isStock });
    if ("template" in translated && needs(translated.template).isSubsetOf(needs(template)))
      translations[other] = translated.template;
  }
  const looksUp = variablesIn(template).some(([name, field]) => name !== "sender" && field);
  const [route, reason] = looksUp ? (["look-up", "from-table"] as const) : (["template", "same-answer"] as const);
  return { route, reason, template, translations, language, leftOut };
}

/** The commonest first. A reply too short to tell counts as that. */
export function byLanguage<One extends Masked>(replies: One[]): [string, One[]][] {
  const told = replies.map(
    ({ sentences }) =>
      languageOf(
        bodyOf(sentences)
          .map(({ text }) => text.replace(SLOT, ""))
          .join(" "),
      ) ?? languageOf(sentences.map(({ text }) => text.replace(SLOT, "")).join(" ")),
  );
  const usual = commonest(told.filter((language) => language !== null))[0] ?? "en";
  return [...Map.groupBy(replies, (_, at) => told[at] ?? usual)].sort((a, b) => b[1].length - a[1].length);
}
