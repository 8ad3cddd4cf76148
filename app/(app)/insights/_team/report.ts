import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { useMessages } from "./messages.ts";

export type Report = OutputOf<"getTeamReport">;

export const NUMBERS = "tabular-nums [&_tr>:not(:first-child)]:text-right";

/** Never in days, which a reader would take for 24 hours or for a working day. */
export function useBusinessTime() {
  const t = useMessages();
  const format = useFormat();
  return (minutes: number | null): string => {
    if (minutes === null) return "–";
    if (minutes < 60) return t("minutes", { minutes });
    return t("hours", { hours: format.number(minutes / 60, minutes < 600 ? 1 : 0) });
  };
}
