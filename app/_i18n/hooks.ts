"use client";

import {
  createTranslator,
  type DateTimeFormatOptions,
  useFormatter,
  useLocale as useIntlLocale,
  useMessages as useIntlMessages,
} from "next-intl";
import { useMemo } from "react";
import { type Catalogue, type Locale, type Messages, type Texts, translated } from "#platform/base/languages.ts";
import { useHydrated } from "../_client/hydrated.ts";
import { COMMON } from "./common.ts";
import { chooseLocale } from "./locale.ts";
import { translatorFor } from "./translate.ts";

export function useLocale(): Locale {
  return chooseLocale(undefined, [useIntlLocale()]);
}

const useCatalogue = (): Catalogue => useIntlMessages();

/** The texts as they stand, for looking up a key that is not known in advance. */
export const useTexts = <English>(messages: Messages<English>) => translated(messages, useCatalogue());

/** Makes the hook that gives a screen its own messages, and the common ones, in the reader's language. */
export function messagesHook<const English extends Texts>(section: string, en: English) {
  type All = English & Omit<typeof COMMON.en, keyof English>;
  // One translator per language, so that all rows of a list share its parsed messages.
  const translators: Partial<Record<Locale, ReturnType<typeof createTranslator<All>>>> = {};
  // biome-ignore lint/correctness/noComponentHookFactories: This runs once for each module, never in a render.
  function useMessages() {
    const [locale, catalogue] = [useLocale(), useCatalogue()];
    translators[locale] ??= createTranslator<All>({
      locale,
      messages: { ...translated(COMMON, catalogue), ...translated({ section, en }, catalogue) },
    });
    return translators[locale];
  }
  return Object.assign(useMessages, { section, en });
}

function useTranslator() {
  const [locale, catalogue] = [useLocale(), useCatalogue()];
  return useMemo(() => translatorFor(locale, catalogue), [locale, catalogue]);
}

/** Says a text of a step kind or an operation in the reader's language. */
export const usePhrase = () => useTranslator().phrase;

/** Says a problem from the server in the reader's language. */
export const useProblem = () => useTranslator().problem;

/** Says what is wrong with one field in the reader's language. */
export const useIssue = () => useTranslator().issue;

/** Times are epoch milliseconds, and show in the browser's time zone, so the server's HTML leaves them blank. */
export function useFormat() {
  const format = useFormatter();
  const hydrated = useHydrated();
  const { unpriced } = useTexts(COMMON);
  return useMemo(() => {
    const inBrowser = (say: (at: number) => string) => (hydrated ? say : () => "");
    const time = inBrowser((at) => format.dateTime(at, { timeStyle: "short" }));
    const date = inBrowser((at) => format.dateTime(at, { dateStyle: "medium" }));
    return {
      time,
      date,
      dateTime: inBrowser((at) => format.dateTime(at, { dateStyle: "medium", timeStyle: "short" })),
      /** As short as a list needs: the time today, the day this year, else the date. */
      when: inBrowser((at) => {
        const [then, now] = [new Date(at), new Date()];
        if (then.toDateString() === now.toDateString()) return time(at);
        if (then.getFullYear() !== now.getFullYear()) return date(at);
        return format.dateTime(at, { day: "numeric", month: "short" });
      }),
      /** A day of the mailbox's calendar, such as `2027-01-31`, which the reader's time zone must not shift. */
      day: (day: string, parts: DateTimeFormatOptions = { dateStyle: "medium" }) =>
        format.dateTime(Date.parse(day), { ...parts, timeZone: "UTC" }),
      ago: inBrowser((at) => format.relativeTime(at, Date.now())),
      number: (value: number, digits = 0) => format.number(value, { maximumFractionDigits: digits }),
      percent: (share: number, digits = 0) => format.number(share, { style: "percent", maximumFractionDigits: digits }),
      /** US dollars, or null for a price that is unknown. A fraction of a cent keeps its digits, so that it never reads as free. */
      money: (dollars: number | null) =>
        dollars === null
          ? unpriced
          : format.number(dollars, {
              style: "currency",
              currency: "USD",
              ...(dollars !== 0 && Math.abs(dollars) < 0.1 && { maximumSignificantDigits: 2 }),
            }),
      duration: (ms: number) => format.number(...inUnit(ms, TIME_UNITS)),
      bytes: (size: number) => format.number(...inUnit(size, SIZE_UNITS)),
      list: (items: string[]) => format.list(items),
    };
  }, [format, hydrated, unpriced]);
}

const TIME_UNITS = { millisecond: 1, second: 1e3, minute: 6e4, hour: 36e5, day: 864e5 };
const SIZE_UNITS = { byte: 1, kilobyte: 1e3, megabyte: 1e6, gigabyte: 1e9 };

function inUnit(amount: number, units: Record<string, number>) {
  const [unit, size] = Object.entries(units).reduce((best, next) => (amount >= next[1] ? next : best));
  // The short form has no plural in English: "628 byte".
  const unitDisplay = unit === "byte" ? "long" : "short";
  return [amount / size, { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 }] as const;
}
