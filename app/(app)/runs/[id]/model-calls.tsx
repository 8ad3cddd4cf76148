"use client";

import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Timeline } from "./parts.tsx";

type Calls = Pick<Timeline, "calls">;
type Measure = "latency" | "inputTokens" | "outputTokens" | "cost";

/** One unknown part makes a sum unknown. Calls in flight are left out. */
function useSum() {
  const t = useMessages();
  const format = useFormat();
  return (calls: Timeline["calls"], ...measures: Measure[]) => {
    const parts = calls
      .filter(({ status }) => status !== "pending")
      .flatMap((call) => measures.map((measure) => call[measure]));
    if (parts.includes(null)) return t("unknown");
    const total = parts.reduce<number>((sum, part) => sum + (part ?? 0), 0);
    return measures[0] === "cost"
      ? format.money(total)
      : measures[0] === "latency"
        ? format.duration(total)
        : format.number(total);
  };
}

export function Totals({ calls }: Calls) {
  const t = useMessages();
  const sum = useSum();
  const figures = [
    [t("modelCalls"), calls.length],
    [t("calls.time"), sum(calls, "latency")],
    [t("calls.tokens"), sum(calls, "inputTokens", "outputTokens")],
    [t("calls.cost"), sum(calls, "cost")],
  ];
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-xl border bg-line sm:grid-cols-4">
      {figures.map(([label, value]) => (
        <div key={label} className="bg-surface px-4 py-3">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-semibold text-lg tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const COLUMNS = ["latency", "inputTokens", "outputTokens", "cost"] as const;

export function ModelCalls({ calls }: Calls) {
  const t = useMessages();
  const sum = useSum();
  return (
    <Table label={t("modelCalls")} className="whitespace-nowrap bg-surface">
      <thead>
        <tr>
          <th>{t("modelCalls")}</th>
          <th>{t("model")}</th>
          {COLUMNS.map((column) => (
            <th key={column} className="text-right">
              {t(`calls.${column}`)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {calls.map((call) => (
          <tr key={call.id}>
            <td>
              {t("calls.purpose", { purpose: call.purpose })} <span className="text-muted">{call.step}</span>{" "}
              {call.status !== "ok" && (
                <Badge tone={call.status === "pending" ? "neutral" : "danger"} title={call.status}>
                  {t(call.status === "pending" ? "calls.pending" : "event.mark.failed")}
                </Badge>
              )}
            </td>
            <td className="text-muted">{call.model}</td>
            {COLUMNS.map((column) => (
              <td key={column} className="text-right tabular-nums">
                {call.status === "pending" ? "–" : sum([call], column)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
