import { readingOf } from "#engine/decision/reading.ts";
import { keywordFinder } from "#engine/steps/keywords.ts";
import { fold } from "#platform/base/text.ts";
import { randomFrom, shuffled } from "../../test/ladder/shop-mail.ts";
import { categoriesOf, labelsOf, type Row } from "./streams.ts";

/** Keywords that an owner might choose for Banking77's topics, each with the topics that its category stands for. */
export const KEYWORDS: Record<string, RegExp> = {
  "refund*": /^(request_refund|Refund_not_showing_up)$/,
  pin: /^(change_pin|pin_blocked|get_physical_card)$/,
  "exchange rate*": /^(exchange_rate|card_payment_wrong_exchange_rate)$/,
  identity: /^(verify_my_identity|why_verify_identity|unable_to_verify_identity)$/,
  pending: /^pending_/,
  fee: /^(transfer_fee_charged|card_payment_fee_charged|cash_withdrawal_charge)$/,
};

const OWN = "own";
const PROVEN_AFTER = 150;
const OTHER_CATEGORIES = 4;
const BY_CHANCE = 10;

/** What the mail has to do with the keyword. */
export type Bearing = "plain" | "other sense" | "next topic" | "none";

/**
 * The keyword is right 150 times, among as many mails on other topics. Then come more of its plain mails, and a few that
 * only happen to contain it: banking questions on a topic that has no category, and office mail with the word put in.
 */
export function keywordStream(banking: Row[], office: Row[], keyword: string, seed: number) {
  const random = randomFrom(seed);
  const find = keywordFinder([keyword]);
  const isOwn = (label: string | null) => KEYWORDS[keyword]?.test(label ?? "");
  const all = shuffled(banking, random);
  const others = shuffled(
    labelsOf(banking).filter((label) => !isOwn(label)),
    random,
  ).slice(0, OTHER_CATEGORIES);
  const mails = (rows: Row[], bearing: Bearing) =>
    rows.map(({ text, label }) => {
      const truth = readingOf(isOwn(label) ? OWN : (others.find((other) => other === label) ?? null));
      return { subject: "A question", text, truth, answer: truth, bearing };
    });
  const withKeyword = ({ text }: Row) => {
    const words = text.split(" ");
    return { label: null, text: words.toSpliced(random() * words.length, 0, keyword.replace("*", "")).join(" ") };
  };

  const holding = all.filter(({ text }) => find(fold(text)));
  const plain = mails(
    holding.filter(({ label }) => isOwn(label)),
    "plain",
  );
  const unrelated = all.filter((row) => others.includes(row.label ?? "") && !holding.includes(row));
  const first = [...plain.slice(0, PROVEN_AFTER), ...mails(unrelated.slice(0, PROVEN_AFTER), "none")];
  const later = [
    ...plain.slice(PROVEN_AFTER, 2 * PROVEN_AFTER),
    ...mails(holding.filter(({ label }) => !isOwn(label)).slice(0, BY_CHANCE), "next topic"),
    ...mails(shuffled(office, random).slice(0, BY_CHANCE).map(withKeyword), "other sense"),
  ];
  const categories = { ...categoriesOf(others), [OWN]: { description: keyword, keywords: [keyword] } };
  return { categories, mails: [...shuffled(first, random), ...shuffled(later, random)], from: first.length };
}
