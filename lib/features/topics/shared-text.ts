import { commonest } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { isCourtesy } from "./courtesy.ts";
import { FEWEST_SHARING, hasDetail, standsOut, type Use, usesOf } from "./details.ts";
import type { Masked } from "./masking.ts";
import { type Particular, particularIn } from "./particulars.ts";
import { bodyOf, isCommon, isSlot, type Sentence, SLOT, slot } from "./sentences.ts";

/** Why replies make no template: what is particular in them, values that vary, or that they say different things. */
export type Obstacle = Particular | "values" | "varied";

export type SharedText = { template: string; leftOut: number } | { obstacle: Obstacle };

export interface Judging {
  language: string;
  /** Whether replies on other topics have this sentence too. */
  isStock?(sentence: Sentence): boolean;
}

interface Verdict {
  sentence: Sentence;
  uses: Use[];
  polite: boolean;
  obstacle?: Obstacle;
}

interface Judged {
  verdicts: Verdict[];
  /** The sentences of the answer itself that may be fixed text, and those that may not. */
  kept: Verdict[];
  dropped: Verdict[];
  key: string;
}

const SHARE = { fitting: 0.6, usual: 0.6, kept: 0.7, contradicting: 0.2 };
const TABLE_CELL = /\uE000(?!sender\.)[^\uE001]*\./;

/**
 * The template that could have been sent in place of these replies, each to a different correspondent. It is the
 * commonest whole answer that says nothing about one customer, so no two wordings are ever spliced.
 */
export async function sharedText(replies: (Masked & { hasFile?: boolean })[], judging: Judging): Promise<SharedText> {
  const judge = judgeAmong(replies, judging);
  const all = await mapInSlices(replies, ({ sentences, hasFile }): Judged => {
    const verdicts = sentences.map(judge);
    const answer = verdicts.filter(({ sentence, polite }) => sentence.part === "body" && !polite);
    const kept = answer.filter(({ obstacle }) => !obstacle);
    const dropped = answer.filter(({ obstacle }) => obstacle);
    const file = hasFile ? answer.slice(0, 1).map((one): Verdict => ({ ...one, obstacle: "file" })) : [];
    const key = hasFile ? "" : kept.map(({ sentence }) => fold(sentence.text)).join("\n");
    return { verdicts, kept, dropped: [...file, ...dropped], key };
  });
  const whole = all.filter(({ key, dropped }) => key && dropped.length === 0);
  const usable = whole.length >= FEWEST_SHARING ? whole : all.filter(lacksOnlyValues);
  const chosen = plainest(usable);
  const answers = new Set(usable.map(({ key }) => key));
  const fitting = all.filter(
    (one) =>
      chosen &&
      (answers.has(one.key) || one.dropped.every(({ obstacle }) => obstacle === "varied")) &&
      agrees(one, chosen),
  );
  const contradicting = chosen ? all.filter((one) => contradicts(one, chosen)) : [];
  if (contradicting.length > all.length * SHARE.contradicting) return { obstacle: "values" };
  if (!chosen || fitting.length < Math.max(FEWEST_SHARING, all.length * SHARE.fitting))
    return { obstacle: obstacleIn(all) };
  return { template: written(chosen, all), leftOut: chosen.dropped.length };
}

function judgeAmong(replies: Masked[], { language, isStock }: Judging): (sentence: Sentence) => Verdict {
  const known = new Map<string, Omit<Verdict, "sentence">>();
  function judge(sentence: Sentence): Omit<Verdict, "sentence"> {
    const uses = usesOf(sentence, replies);
    const courtesy = isCourtesy(sentence);
    const polite = courtesy || (isStock?.(sentence) ?? false);
    const particular = courtesy
      ? undefined
      : particularIn(sentence.text.replace(SLOT, "x"), language, TABLE_CELL.test(sentence.text));
    if (particular) return { uses, polite, obstacle: particular };
    if (hasDetail(sentence, uses)) return { uses, polite, obstacle: "values" };
    const isRare = (token: string) => uses.filter((use) => use.sentence.words.has(fold(token))).length < FEWEST_SHARING;
    if (!sentence.tokens.some(isRare)) return { uses, polite };
    return {
      uses,
      polite,
      obstacle: sentence.tokens.some((token) => /\d{3}/.test(token) && isRare(token)) ? "values" : "varied",
    };
  }
  return (sentence) => {
    const key = `${sentence.part} ${sentence.text}`;
    const verdict = known.get(key) ?? judge(sentence);
    known.set(key, verdict);
    return { ...verdict, sentence };
  };
}

const lengthOf = (verdicts: Verdict[]) => verdicts.reduce((sum, { sentence }) => sum + sentence.tokens.length, 0);

/** A general answer with, say, a ticket's number beside it. */
function lacksOnlyValues({ key, kept, dropped }: Judged): boolean {
  const slight = lengthOf(kept) >= lengthOf([...kept, ...dropped]) * SHARE.kept;
  return key !== "" && slight && dropped.every(({ obstacle }) => obstacle === "values" || obstacle === "varied");
}

/** The commonest answer. Where a part of it was also sent as a whole answer, the rest is an aside. */
function plainest(usable: Judged[]): Judged | undefined {
  const wordings = [...Map.groupBy(usable, ({ key }) => key).values()].sort((a, b) => b.length - a.length);
  const lines = new Set(wordings[0]?.[0]?.key.split("\n"));
  const [plain] = wordings
    .flatMap((same, rank) => (rank === 0 || same.length >= FEWEST_SHARING ? same.slice(0, 1) : []))
    .filter(({ key }) => key.split("\n").every((line) => lines.has(line)))
    .sort((a, b) => a.kept.length - b.kept.length);
  return plain;
}

const tokensOf = ({ kept, dropped }: Judged) => [...kept, ...dropped].flatMap(({ sentence }) => sentence.tokens);

/** Wordings of one answer have at least some telling word in common. */
function agrees(one: Judged, chosen: Judged): boolean {
  const stemsOf = (judged: Judged) =>
    new Set(
      tokensOf(judged)
        .filter((token) => !isSlot(token))
        .flatMap(wordsOf)
        .filter((word) => /\d/.test(word) || word.length > 3 || (word.length > 2 && !isCommon(word)))
        .map((word) => word.slice(0, 4)),
    );
  return one.key === chosen.key || !stemsOf(one).isDisjointFrom(stemsOf(chosen));
}

/** Yes against no, or five days against ten. */
function contradicts(one: Judged, chosen: Judged): boolean {
  const [own, fixed] = [claimsIn(one.kept), claimsIn(chosen.kept)];
  return [...own].some(([about, values]) => fixed.get(about)?.isDisjointFrom(values));
}

function claimsIn(verdicts: Verdict[]): Map<string, Set<string>> {
  const text = fold(verdicts.map(({ sentence }) => sentence.text).join(" "));
  const amounts = text.matchAll(/([£$€]?)(\d[\d.,]*\d|\d)(?: ?(%|\p{L}{1,3}))?/gu);
  const claims = [...amounts].map(([, sign, value = "", unit]) => [sign || unit || "", value.replace(/[.,]/g, "")]);
  const answer = /^(?:yes|no|ano|ne|ja|nein|oui|non)(?=[,.!])/.exec(text)?.[0];
  const byUnit = Map.groupBy(answer ? [...claims, ["?", answer]] : claims, ([about = ""]) => about);
  for (const vague of ["", "to", "and", "or", "az", "do", "a"]) byUnit.delete(vague);
  return new Map([...byUnit].map(([about, all]) => [about, new Set(all.map(([, value = ""]) => value))]));
}

/** What was done for a customer matters more than what they were told. */
function obstacleIn(all: Judged[]): Obstacle {
  const having = (...kinds: Obstacle[]) =>
    all.filter(({ dropped }) => dropped.some(({ obstacle }) => obstacle && kinds.includes(obstacle))).length;
  if (having("file", "action", "event", "state", "values") < all.length * 0.3) return "varied";
  const told = having("event", "state", "values");
  return (["file", "action"] as const).find((kind) => having(kind) > told / 2) ?? "state";
}

/** The chosen answer, with the usual greeting and closing, and only such courtesies as most replies have. */
function written(chosen: Judged, all: Judged[]): string {
  const isUsual = ({ obstacle, uses }: Verdict) => !obstacle && uses.length >= all.length * SHARE.usual;
  const partOf = ({ verdicts }: Judged, part: Sentence["part"]) =>
    verdicts.filter(({ sentence }) => sentence.part === part);
  const greetings = all.flatMap((one) => partOf(one, "greeting"));
  const body = partOf(chosen, "body").filter((one) => chosen.kept.includes(one) || (one.polite && isUsual(one)));
  // One colleague's name does not sign for the whole team.
  const closings = all.map((one) =>
    partOf(one, "closing").filter(
      (line, at) => isUsual(line) || (at === 0 && !line.obstacle && isFarewell(line.sentence)),
    ),
  );
  const signed = closings.filter((lines) => lines.length > 0);
  const [closing = []] =
    signed.length < all.length / 2
      ? []
      : commonest(signed, (lines) => lines.map(({ sentence }) => sentence.text).join());

  const greeting = greetings.length < all.length / 2 ? undefined : greetingFrom(greetings);
  const gap = bodyOf(chosen.verdicts.map(({ sentence }) => sentence))[0]?.before || "\n\n";
  const lines = [...body, ...closing].map((one, at) => (at > 0 ? one.sentence.before || " " : "") + asLiquid(one));
  // No name may be left to follow the farewell.
  return (greeting ? greeting + gap : "") + lines.join("").replace(/,$/, "");
}

export const isFarewell = (sentence: Sentence) =>
  isCourtesy(sentence) || (sentence.text.endsWith(",") && !sentence.tokens.some(standsOut));

/** Where no variable gives the name back, "Dobrý den, paní Nováková," becomes "Dobrý den,". */
function greetingFrom(greetings: Verdict[]): string | undefined {
  const safe = greetings.filter(({ obstacle }) => !obstacle);
  const [usual] = commonest(safe, ({ sentence }) => sentence.text);
  if (usual && safe.length >= greetings.length / 2) return asLiquid(usual);
  const openings = greetings.map(({ sentence }) => /^\p{L}+(?: \p{Ll}+(?!\p{L}))?/u.exec(sentence.text)?.[0] ?? "");
  const same = commonest(openings.filter((opening) => opening && !/^(?:dear|vážen|mil[ýá]|sehr|liebe)/i.test(opening)));
  return same.length >= Math.max(FEWEST_SHARING, greetings.length / 4) ? `${same[0]},` : undefined;
}

function asLiquid({ sentence: { text }, uses }: Verdict): string {
  const same = uses.filter(({ sentence }) => sentence.text === text);
  const aboutARecord = [...text.matchAll(SLOT)].length > 1;
  return text.replace(/\{(?=[{%\uE000])/g, slot('"{"')).replace(SLOT, (_slot, expression: string) => {
    const values = same.flatMap(({ reply }) => reply.filled.get(expression) ?? []);
    const usual = commonest(values, ({ text }) => text);
    // "Postage is paid" is no status, though some orders are "paid".
    const mere = usual.length === same.length && values.filter(({ guessed }) => guessed).length > same.length * 0.2;
    return mere && !aboutARecord ? (usual[0]?.text ?? "") : `{{ ${expression} }}`;
  });
}
