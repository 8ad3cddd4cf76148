import { correspondentOf } from "#engine/mail/address.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { VALUE_TYPES } from "#engine/steps/value-types.ts";
import { writtenIn } from "#engine/steps/variables.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { FENCES, type Sentence, sentencesOf, slot } from "./sentences.ts";

/** A value that a template could print. */
export interface Value {
  expression: string;
  text: string;
  /** Not this correspondent's value today, but one that its column often has, such as an earlier status. */
  guessed?: boolean;
}

/** A reply, with slots where known values stood. */
export interface Masked {
  sentences: Sentence[];
  /** By expression. */
  filled: Map<string, Value>;
  /** Who it went to, and what they had written. */
  identity: Set<string>;
  written: Set<string>;
}

/** Stands for a part of a name, which no variable gives back. */
export const UNFILLABLE = "?";
export const ORDER_NUMBER = "order_number";
const FIRST_NAME = 'sender.name | split: " " | first';
const SHORTEST_VALUE = 3;

export function mask(reply: string, mail: Mail, values: Value[]): Masked {
  const { name = "", address = "" } = mail.replyTo ?? {};
  const text = reply.replace(FENCES, "").normalize();
  const lower = Array.from(text, (letter) =>
    letter.toLowerCase().length === letter.length ? letter.toLowerCase() : letter,
  ).join("");
  const [first = "", ...rest] = name.normalize().split(" ");
  // A name must match in case too, or Will and May would be found in every other sentence.
  const names: Value[] = [
    { expression: FIRST_NAME, text: first },
    { expression: "sender.name", text: name.normalize() },
    ...rest.map((part) => ({ expression: UNFILLABLE, text: part })),
  ];
  const others = [{ expression: "sender.address", text: address }, ...values].filter(
    (one) => one.text.length >= SHORTEST_VALUE,
  );
  const spans: (Value & { at: number })[] = [];
  for (const value of [...names, ...others].sort((a, b) => b.text.length - a.text.length)) {
    const [within, sought] = names.includes(value) ? [text, value.text] : [lower, value.text.normalize().toLowerCase()];
    if (sought.length < 2) continue;
    for (let at = within.indexOf(sought); at >= 0; at = within.indexOf(sought, at + 1)) {
      const end = at + sought.length;
      const taken = spans.some((span) => span.at < end && at < span.at + span.text.length);
      if (!taken && standsAlone(text, at, end)) spans.push({ ...value, at, text: text.slice(at, end) });
    }
  }
  const masked = spans
    .sort((a, b) => b.at - a.at)
    .reduce((all, { at, text, expression }) => all.slice(0, at) + slot(expression) + all.slice(at + text.length), text);
  return {
    sentences: sentencesOf(masked),
    filled: new Map(spans.map((span) => [span.expression, span])),
    identity: new Set(wordsOf(`${name} ${address.replace(/\.\w+$/, "")}`)),
    written: new Set(wordsOf(writtenIn([mail]))),
  };
}

/** The order number that a mail names, if it names exactly one. */
export function orderNumberIn(mail: Mail): Value[] {
  const { find, read } = VALUE_TYPES["order-number"];
  const [text, ...more] = new Set(find(writtenIn([mail])).map(read));
  return text && more.length === 0 ? [{ expression: ORDER_NUMBER, text }] : [];
}

function standsAlone(text: string, at: number, end: number): boolean {
  return (
    !/[\p{L}\p{N}]$|\d[.,]$/u.test(text.slice(Math.max(0, at - 2), at)) &&
    !/^[\p{L}\p{N}]|^[.,]\d/u.test(text.slice(end, end + 2))
  );
}

/** The first item of each correspondent, who may have written from several addresses under one name. */
export function oneEach<Item extends { mail: Mail }>(items: Item[]): Item[] {
  const seen = new Set<string>();
  return items.filter(({ mail: { replyTo } }) => {
    const keys = [correspondentOf(replyTo?.address ?? ""), fold(replyTo?.name ?? "")].filter(Boolean);
    const isNew = !keys.some((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    return isNew;
  });
}
