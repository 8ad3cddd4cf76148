import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { useMessages } from "./messages.ts";

export type Report = OutputOf<"getInsights">;
export type Period = Report["periods"][number];

/** Says a cost, or a share of it. What is not known never reads as zero. */
export function useCost() {
  const t = useMessages();
  const format = useFormat();
  return ({ cost, knownCost }: Pick<Period, "cost" | "knownCost">, per = 1): string => {
    if (cost !== null) return format.money(cost / per);
    return knownCost > 0 ? t("atLeast", { amount: format.money(knownCost / per) }) : t("unknown");
  };
}
