import type { Mail } from "#engine/mail/mail.ts";
import { wordsOf } from "#platform/base/text.ts";

const LINK = /\bhttps?:\/\/\S+/gi;
const SHORTEST_PARAGRAPH = 4;

/** Whether a later mail says what an earlier one did, but for what gateways do: add text around it, and rewrite links. */
export function saysTheSame(later: Mail, earlier: Mail): boolean {
  const attachedBefore = later.attachments.every(({ name, size }) =>
    earlier.attachments.some((other) => other.name === name && other.size === size),
  );
  return attachedBefore && (isWithin(earlier, later) || isWithin(later, earlier));
}

/** As two copies do, to which two gateways each added a footer of their own. A greeting does not count. */
export function shareAParagraph(one: Mail, other: Mail): boolean {
  const [theirs, ours] = [new Set(paragraphsOf(other)), paragraphsOf(one)];
  return ours.some((paragraph) => paragraph.split(" ").length >= SHORTEST_PARAGRAPH && theirs.has(paragraph));
}

function isWithin({ newText }: Mail, { text }: Mail): boolean {
  const [part, whole] = [wordsIn(newText), wordsIn(text)];
  return part ? ` ${whole} `.includes(` ${part} `) : !whole;
}

function paragraphsOf({ newText }: Mail): string[] {
  return newText.split(/\n[ \t]*\n/).map(wordsIn);
}

function wordsIn(text: string): string {
  return wordsOf(text.replace(LINK, " ")).join(" ");
}
