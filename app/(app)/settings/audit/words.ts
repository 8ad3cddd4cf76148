import { LANGUAGES } from "#platform/base/languages.ts";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { useOperation } from "@/app/_client/index.ts";
import { useFormat, useTexts } from "@/app/_i18n/index.ts";
import { useMessages as useUiMessages } from "@/app/_ui/messages.ts";
import { detailNames, detailValues } from "./details.ts";
import { useMessages } from "./messages.ts";

const MAILBOX_LISTS = ["mailboxes", "mailboxIds"];
/** Every entry on the page asks for the names. */
const SHARED = { staleTime: 60_000 };

/** Says an entry's details in the reader's language, with names in place of the ids. `removed` names what no longer exists. */
export function useDetailWords(removed: Record<string, string>) {
  const t = useMessages();
  const format = useFormat();
  const labels = useTexts(detailNames);
  const { people = [], mailboxes = [] } = useOperation("listAccounts", {}, SHARED).data ?? {};
  const flows = useOperation("listFlows", {}, SHARED).data?.items ?? [];
  const names = [...people, ...flows, ...mailboxes.map(({ id, address }) => ({ id, name: address }))];
  const { role, scope } = useTexts(useAccountMessages);
  const words: Record<string, Record<string, string>> = {
    ...useTexts(detailValues),
    ...{ role, scopes: scope, rung: useTexts(useUiMessages).rung, changed: labels, language: LANGUAGES },
  };

  const label = (name: string) => wordIn(labels, name) ?? name;

  function value(name: string, given: unknown): string {
    if (MAILBOX_LISTS.includes(name) && (given === "all" || given === "*")) return t("all");
    if (typeof given === "string")
      return (
        wordIn(words[name], given) ?? names.find(({ id }) => id === given)?.name ?? wordIn(removed, given) ?? given
      );
    if (typeof given === "boolean") return t(given ? "yes" : "no");
    if (typeof given === "number") return name === "until" ? format.dateTime(given) : format.number(given, 4);
    if (Array.isArray(given)) return given.map((one) => value(name, one)).join("; ") || t("none");
    const parts = Object.entries(given ?? {}).map(([key, one]) => `${label(key)}: ${value(key, one)}`);
    return parts.join(", ") || t("notSet");
  }

  return { label, value };
}

function wordIn(words: Record<string, string> | undefined, key: string): string | undefined {
  return words && isKeyOf(words, key) ? words[key] : undefined;
}

export function isKeyOf<Texts extends object>(texts: Texts, name: string): name is keyof Texts & string {
  return Object.hasOwn(texts, name);
}
