import { z } from "zod";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";

export const PAGE_ITEMS = 20;
const PAGE_CHARACTERS = 8000;

export const optionalText = z.string().optional();

/** The `next` of the page before. */
export const cursor = z.string().optional();

/** Opens every answer that holds what outsiders wrote. */
export const CAUTION = { caution: UNTRUSTED_RULE };

/** For anything that a mail can have influenced. */
export function fenced(value: unknown, most = 1000): string | undefined {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return !text || /^(?:null|\{\}|\[\])$/.test(text) ? undefined : untrusted(clip(text, most));
}

/** A problem can quote the mail, or a model's words about it. */
export function reasonOf(problem: Problem | null | undefined): string | undefined {
  return fenced(problem?.message);
}

export function timeOf(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16)}Z`;
}

export function pageOfText(text: string, cursor: string | undefined) {
  const start = positionOf(cursor);
  const cut = start + PAGE_CHARACTERS;
  // A character that takes two units stays whole.
  const end = (text.codePointAt(cut - 1) ?? 0) > 0xffff ? cut + 1 : cut;
  return { text: text.slice(start, end), next: end < text.length ? String(end) : undefined };
}

/** As many whole items as fit a page, and at least one. */
export function pageOfItems<Item>(all: Item[], cursor: string | undefined) {
  const start = positionOf(cursor);
  let room = PAGE_CHARACTERS;
  const over = all.slice(start).findIndex((item, at) => {
    room -= JSON.stringify(item).length;
    return room < 0 && at > 0;
  });
  const end = over < 0 ? all.length : start + over;
  return { items: all.slice(start, end), next: end < all.length ? String(end) : undefined };
}

export function positionOf(cursor: string | undefined): number {
  return Math.max(0, Math.trunc(Number(cursor)) || 0);
}
