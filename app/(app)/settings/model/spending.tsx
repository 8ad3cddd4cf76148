import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Card, cn, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export function Spending({ spending }: { spending: OutputOf<"getSpending"> }) {
  const t = useMessages();
  const format = useFormat();
  const { caps, counted, purposes } = spending;
  const estimated = purposes.some(({ unpriced }) => unpriced > 0);
  const nameOf = (purpose: string) =>
    Object.hasOwn(useMessages.en.purposes, purpose)
      ? t(`purposes.${purpose as keyof typeof useMessages.en.purposes}`)
      : purpose;
  const capped = (["daily", "monthly"] as const).flatMap((period) => {
    const cap = caps[period];
    return cap === null ? [] : { period, cap, used: Math.max(0, counted[period]) };
  });
  return (
    <Card title={t("spending.title")} description={t(estimated ? "spending.estimated" : "spending.help")}>
      <div className="flex flex-col gap-5">
        {capped.length > 0 && (
          <dl className="grid gap-5 sm:grid-cols-2">
            {capped.map(({ period, cap, used }) => (
              <div key={period}>
                <dt className="text-muted text-sm">{t(`spending.${period}`)}</dt>
                <dd>
                  <span className="font-semibold text-xl tabular-nums">{format.money(used)}</span>{" "}
                  <span className="text-muted text-sm">{t("spending.of", { cap: format.money(cap) })}</span>
                  <span aria-hidden className="mt-2 block h-1.5 overflow-hidden rounded-full bg-sunken">
                    <span
                      className={cn("block h-full rounded-full", used >= 0.9 * cap ? "bg-danger" : "bg-accent")}
                      style={{ width: `${cap > 0 ? Math.min(100, (100 * used) / cap) : 100}%` }}
                    />
                  </span>
                </dd>
              </div>
            ))}
          </dl>
        )}
        {purposes.length === 0 ? (
          <p className="text-muted text-sm">{t("spending.none")}</p>
        ) : (
          <Table label={t("spending.purpose")} className="tabular-nums [&_tr>:not(:first-child)]:text-right">
            <thead>
              <tr>
                {(["purpose", "calls", "tokens", "cost"] as const).map((column) => (
                  <th key={column}>{t(`spending.${column}`)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {purposes.map(({ purpose, calls, tokens, cost, unpriced }) => (
                <tr key={purpose}>
                  <td>{nameOf(purpose)}</td>
                  <td>{format.number(calls)}</td>
                  <td>{format.number(tokens)}</td>
                  <td>
                    {unpriced === 0
                      ? format.money(cost ?? 0)
                      : cost
                        ? t("spending.atLeast", { cost: format.money(cost) })
                        : t("spending.unknown")}
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </div>
    </Card>
  );
}
