import { CopyCheck, Plus, X } from "lucide-react";
import { type BusinessHours, type Hours, hoursOn } from "#engine/calendar/calendar.ts";
import { useHydrated } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, Card, Checkbox, Field, IconButton, Input, Options, Select } from "@/app/_ui/index.ts";
import type { SettingsFields } from "../shared-fields.tsx";
import { ClosedDays, PublicHolidays } from "./holidays.tsx";
import { useMessages } from "./hours-messages.ts";

const WEEK = [1, 2, 3, 4, 5, 6, 7];

export function HoursCard({ settings: { businessHours: hours, timeZone }, change }: SettingsFields) {
  const t = useMessages();
  const zones = useHydrated() ? Intl.supportedValuesOf("timeZone") : [];
  const set = (part: Partial<BusinessHours>) => change({ businessHours: { ...hours, ...part } });
  const [first = 1] = hours.days.toSorted();
  const differ = new Set(hours.days.map((day) => JSON.stringify(hoursOn(hours, day)))).size > 1;
  return (
    <Card title={t("title")} description={t("description")}>
      <div className="flex flex-col gap-5">
        <Field label={t("timeZone")} className="max-w-sm">
          <Select name="timeZone" value={timeZone} onValue={(timeZone) => change({ timeZone })}>
            <Options of={[...new Set([...zones, "UTC", timeZone])]} />
          </Select>
        </Field>
        <div className="flex flex-col gap-2">
          {WEEK.map((day) => (
            <DayRow key={day} day={day} hours={hours} onChange={(open) => set(withHours(hours, [day], open))} />
          ))}
          {differ && (
            <Button
              size="sm"
              icon={CopyCheck}
              className="self-start"
              onClick={() => set(withHours(hours, hours.days, hoursOn(hours, first)))}
            >
              {t("sameAsFirst")}
            </Button>
          )}
        </div>
        <PublicHolidays timeZone={timeZone} place={hours.holidays} onChange={(holidays) => set({ holidays })} />
        <ClosedDays closed={hours.closed ?? []} onChange={(closed) => set({ closed })} />
      </div>
    </Card>
  );
}

/** With no hours, those days are closed. */
function withHours(hours: BusinessHours, changed: number[], open: Hours[]): Partial<BusinessHours> {
  const week = WEEK.map((day) => [day, changed.includes(day) ? open : hoursOn(hours, day)] as const);
  const opened = week.filter(([, spans]) => spans.length > 0);
  const isUsual = ([span, ...more]: Hours[]) => span?.from === hours.from && span.to === hours.to && more.length === 0;
  return {
    days: opened.map(([day]) => day),
    byDay: Object.fromEntries(opened.filter(([, spans]) => !isUsual(spans))),
  };
}

function DayRow({ day, hours, onChange }: { day: number; hours: BusinessHours; onChange(open: Hours[]): void }) {
  const t = useMessages();
  // 2024 began on a Monday.
  const name = new Date(2024, 0, day).toLocaleDateString(useLocale(), { weekday: "long" });
  const open = hoursOn(hours, day);
  return (
    <fieldset aria-label={name} className="flex min-w-0 flex-wrap items-start gap-x-3 gap-y-1">
      <Checkbox
        label={<span className="capitalize">{name}</span>}
        className="w-28 py-1.5"
        checked={open.length > 0}
        onChange={() => onChange(open.length > 0 ? [] : [{ from: hours.from, to: hours.to }])}
      />
      {open.length === 0 && <p className="py-1.5 text-muted text-sm">{t("closed")}</p>}
      <div className="flex flex-col gap-1.5">
        {[...open.entries()].map(([position, span]) => (
          <div key={position} className="flex items-start gap-1.5">
            {(["from", "to"] as const).map((end) => (
              <Field key={end} className="w-30">
                <Input
                  type="time"
                  required
                  aria-label={t(end)}
                  value={span[end]}
                  onValue={(time) => onChange(open.with(position, { ...span, [end]: time }))}
                />
              </Field>
            ))}
            {position > 0 && (
              <IconButton icon={X} label={t("removeHours")} onClick={() => onChange(open.toSpliced(position, 1))} />
            )}
            {position === 0 && open.length === 1 && (
              <IconButton icon={Plus} label={t("addBreak")} onClick={() => onChange(withBreak(span))} />
            )}
          </div>
        ))}
      </div>
    </fieldset>
  );
}

function withBreak({ from, to }: Hours): Hours[] {
  if (from >= "12:00" || to <= "13:00")
    return [
      { from, to },
      { from: "", to: "" },
    ];
  return [
    { from, to: "12:00" },
    { from: "13:00", to },
  ];
}
