import { Table2 } from "lucide-react";
import { useState } from "react";
import { useFormat } from "@/app/_i18n/index.ts";
import { Card, cn, IconButton, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Period, Report } from "./report.ts";

export interface Series {
  name: string;
  /** A background class. */
  colour: string;
  /** Null is a gap: there is no such figure, or it is unknown. */
  value(period: Period): number | null;
  /** In words, where the plain value would not tell the truth. */
  text?(period: Period): string;
}

interface ChartProps {
  title: string;
  about: string;
  report: Report;
  /** Stacked, from the bottom up. */
  series: Series[];
  format(value: number): string;
  /** The axis's top is a round number of these. The largest that fits is used. */
  units?: number[];
  tall?: boolean;
}

/** Stacked bars over time. The pointer or the arrow keys pick a bar, and the same figures can be shown as a table. */
export function Chart(props: ChartProps) {
  const { title, about, series } = props;
  const t = useMessages();
  const [asTable, setAsTable] = useState(false);
  return (
    <Card title={title} description={about} className="relative flex flex-col [&>div:first-child]:pr-8">
      <IconButton
        icon={Table2}
        label={`${title}: ${t("chart.table")}`}
        aria-pressed={asTable}
        className="absolute top-3 right-3 aria-pressed:bg-sunken aria-pressed:text-ink"
        onClick={() => setAsTable(!asTable)}
      />
      {asTable ? <Figures {...props} /> : <Bars {...props} />}
      <ul className={cn("mt-3 flex min-h-4 flex-wrap gap-x-4 gap-y-1 text-muted text-xs", asTable && "hidden")}>
        {series.map(({ name, colour }) => (
          <li key={name} className="flex items-center gap-1.5">
            <span aria-hidden className={cn("size-2 rounded-xs", colour)} />
            {name}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Bars({ title, report, series, format, units = [], tall }: ChartProps) {
  const t = useMessages();
  const dateOf = useDay();
  const { periods, periodDays } = report;
  const [picked, pick] = useState<number>();
  const largest = Math.max(
    0,
    ...periods.map((period) => series.reduce((sum, { value }) => sum + (value(period) ?? 0), 0)),
  );
  const top = roundTop(largest, units.findLast((unit) => unit <= largest) ?? units[0]);
  const position = Math.min(picked ?? periods.length, periods.length - 1);
  const current = periods[position];
  if (!current) return null;
  const heading = periodDays > 1 ? t("chart.weekOf", { date: dateOf(current) }) : dateOf(current);
  const lines = series.map((one) => ({ ...one, said: textOf(one, current, format) })).reverse();
  const ticks = [periods[0], periods.length > 2 ? periods[Math.floor(periods.length / 2)] : undefined, periods.at(-1)];
  return (
    <div className="mt-auto grid grid-cols-[auto_1fr] gap-x-2 gap-y-1.5 pt-2 text-muted text-xs tabular-nums">
      <div aria-hidden className="-my-2 flex min-w-8 flex-col justify-between text-right">
        {largest > 0 && [top, top / 2, 0].map((value) => <span key={value}>{value === 0 ? 0 : format(value)}</span>)}
      </div>
      <div
        className={cn(
          "relative min-w-0 rounded-xs outline-accent outline-offset-1 has-focus-visible:outline-2",
          tall ? "h-56" : "h-36",
        )}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && pick(undefined)}
      >
        <div aria-hidden className="absolute inset-0 flex flex-col justify-between">
          <span className="border-t border-dashed" />
          <span className={cn(largest > 0 && "border-t border-dashed")} />
          <span className="border-line-strong border-t" />
        </div>
        {largest === 0 && <p className="absolute inset-0 flex items-center justify-center">{t("chart.nothing")}</p>}
        <div aria-hidden className="absolute inset-0 flex">
          {periods.map((period, at) => (
            <div
              key={period.from}
              onPointerEnter={() => pick(at)}
              className={cn("flex min-w-0 flex-1 justify-center rounded-t-sm pb-px", picked === at && "bg-ink/6")}
            >
              <div className="flex w-[72%] max-w-10 flex-col-reverse *:border-surface *:last:rounded-t-[3px] *:not-last:border-t">
                {series.map(({ name, colour, value }) => {
                  const amount = value(period);
                  return amount ? (
                    <div
                      key={name}
                      className={cn("min-h-0.5", colour)}
                      style={{ height: `${(100 * amount) / top}%` }}
                    />
                  ) : null;
                })}
              </div>
            </div>
          ))}
        </div>
        <input
          type="range"
          className="sr-only"
          aria-label={title}
          aria-valuetext={`${heading}: ${lines.map(({ name, said }) => `${name} ${said}`).join(", ")}`}
          max={periods.length - 1}
          value={position}
          onChange={({ target }) => pick(target.valueAsNumber)}
          onFocus={() => pick(position)}
          onBlur={() => pick(undefined)}
        />
        {picked !== undefined && (
          <div
            aria-hidden
            className="pointer-events-none absolute top-0 z-10 mx-1 w-max min-w-32 rounded-lg border bg-raised px-2.5 py-2 text-ink shadow-float"
            style={
              position < periods.length / 2
                ? { left: `${(100 * (position + 1)) / periods.length}%` }
                : { right: `${100 - (100 * position) / periods.length}%` }
            }
          >
            <p className="mb-1 font-medium">{heading}</p>
            {lines.map(({ name, colour, said }) => (
              <p key={name} className="flex items-center gap-1.5">
                <span className={cn("size-2 rounded-xs", colour)} />
                <span className="mr-auto pr-3 text-muted">{name}</span>
                {said}
              </p>
            ))}
          </div>
        )}
      </div>
      <div aria-hidden className="col-start-2 flex justify-between">
        {[...new Set(ticks)].map((period) => period && <span key={period.from}>{dateOf(period)}</span>)}
      </div>
    </div>
  );
}

function Figures({ title, report: { periods, periodDays }, series, format }: ChartProps) {
  const t = useMessages();
  const dateOf = useDay();
  return (
    <div className="*:max-h-64">
      <Table label={title} className="tabular-nums">
        <thead className="sticky top-0">
          <tr>
            <th>{t(periodDays > 1 ? "chart.week" : "chart.day")}</th>
            {series.map(({ name }) => (
              <th key={name} className="text-right">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {periods.toReversed().map((period) => (
            <tr key={period.from}>
              <th scope="row" className="font-normal">
                {dateOf(period)}
              </th>
              {series.map((one) => (
                <td key={one.name} className="text-right">
                  {textOf(one, period, format)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}

function textOf({ value, text }: Series, period: Period, format: ChartProps["format"]): string {
  const amount = value(period);
  return text?.(period) ?? (amount === null ? "–" : format(amount));
}

function useDay() {
  const format = useFormat();
  return ({ from }: Period) => format.day(from, { day: "numeric", month: "short" });
}

/** Its half is round too. With a unit, both are whole units. */
function roundTop(largest: number, unit?: number): number {
  const count = largest / (unit ?? 1) || 1;
  const power = 10 ** Math.floor(Math.log10(count));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power);
  return (unit ?? 1) * (tops.find((top) => top >= count && (!unit || top % 2 === 0)) ?? 2);
}
