import { ROUTES } from "#engine/decision/decide.ts";
import type { Expected, Miss } from "#features/evals/schema.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { useMessages as useReplayMessages } from "../flows/_replay/messages.ts";
import { useMessages } from "./messages.ts";

export const OUTCOMES = ["reply", "draft", "send", "person", "done"] as const satisfies Expected["outcome"][];

/** How runs, costs and misses are put into words. */
export function useWords() {
  const t = useMessages();
  const replay = useReplayMessages();
  const format = useFormat();
  const category = (name: string | null) => name ?? t("otherwise");
  const outcome = (name: string | null) => t(`outcome.${OUTCOMES.find((known) => known === name) ?? "done"}`);
  const route = (name: string | null | undefined) => {
    const known = ROUTES.find((one) => one === name);
    return known ? replay(`route.${known}`) : t("unknown");
  };
  const request = (name: string | null) => name ?? t("somethingElse");
  const requests = (listed: string | null) =>
    listed?.replace(/(?<=^|, )otherwise(?=, |$)/, t("somethingElse")) ?? t("nothingMore");
  return {
    category,
    route,
    request,
    outcome,
    cost: (dollars: number | null) => (dollars === null ? t("unknown") : format.money(dollars)),
    run: ({ version, model }: { version: number | null; model: string | null }) =>
      `${version === null ? t("draft") : t("version", { number: version })} · ${model ?? t("noModel")}`,
    miss({ check, expected, got }: Miss) {
      if (check === "answer" || check === "effects") return t(`miss.${check}`);
      if (check === "asksFor") return t("miss.asksFor", { tool: expected ?? "" });
      if (check === "includes" || check === "excludes") return t(`miss.${check}`, { phrase: expected ?? "" });
      if (check === "also") return t("miss.also", { expected: requests(expected), got: requests(got) });
      if (check === "route") return t("miss.route", { expected: route(expected), got: route(got) });
      const say = check === "category" ? category : outcome;
      return t("miss.other", { expected: say(expected), got: say(got) });
    },
  };
}
