import { Plus, X } from "lucide-react";
import type { BusinessHours } from "#engine/calendar/calendar.ts";
import { useOperation } from "@/app/_client/index.ts";
import { useFormat, useLocale } from "@/app/_i18n/index.ts";
import { Button, Facts, Field, IconButton, Input, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./hours-messages.ts";

interface HolidayProps {
  timeZone: string;
  place: string | undefined;
  onChange(place: string | undefined): void;
}

export function PublicHolidays({ timeZone, place, onChange }: HolidayProps) {
  const t = useMessages();
  const locale = useLocale();
  const format = useFormat();
  const { data } = useOperation("listHolidays", { timeZone, place }, { keepPrevious: true });
  const usual = data?.usual;
  const { countries = [], regions = [], coming = [] } = data?.byLanguage[locale] ?? {};
  const nameOf = (code: string) => countries.find((one) => code.startsWith(one.place))?.name ?? code;
  const [chosen = ""] = place?.split("-") ?? [];
  const [country = ""] = (place ?? usual ?? "").split("-");
  return (
    <div className="flex flex-col gap-2">
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label={t("holidays")}
          hint={!place && usual === null && <span className="text-warning">{t("noCountry")}</span>}
        >
          <Select name="holidays" value={chosen} disabled={!data} onValue={(code) => onChange(code || undefined)}>
            <option value="">{usual ? t("byZone", { country: nameOf(usual) }) : t("choose")}</option>
            <option value="none">{t("none")}</option>
            {countries.map((one) => (
              <option key={one.place} value={one.place}>
                {one.name}
              </option>
            ))}
          </Select>
        </Field>
        {regions.length > 0 && (
          <Field label={t("region")}>
            <Select value={place ?? usual ?? ""} onValue={onChange}>
              <option value={country}>{t("wholeCountry")}</option>
              {regions.map((region) => (
                <option key={region.place} value={region.place}>
                  {region.name}
                </option>
              ))}
            </Select>
          </Field>
        )}
      </div>
      {coming.length > 0 && (
        <details className="text-sm">
          <summary className="cursor-pointer text-muted">{t("coming", { count: coming.length })}</summary>
          <Facts of={coming.map(({ day, name }) => [format.day(day), name])} className="mt-2 tabular-nums" />
        </details>
      )}
    </div>
  );
}

type Closed = NonNullable<BusinessHours["closed"]>;

export function ClosedDays({ closed, onChange }: { closed: Closed; onChange(closed: Closed): void }) {
  const t = useMessages();
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium text-sm">{t("closedDays")}</legend>
      {[...closed.entries()].map(([position, span]) => {
        const set = (part: Partial<typeof span>) => onChange(closed.with(position, { ...span, ...part }));
        return (
          <div key={position} className="flex flex-wrap items-start gap-1.5">
            <Field className="w-38 max-sm:grow">
              <Input
                type="date"
                required
                aria-label={t("firstDay")}
                value={span.from}
                onValue={(from) => set({ from, to: span.to > from && span.to !== span.from ? span.to : from })}
              />
            </Field>
            <span aria-hidden className="py-1 text-muted max-sm:hidden">
              –
            </span>
            <Field className="w-38 max-sm:grow">
              <Input
                type="date"
                required
                aria-label={t("lastDay")}
                min={span.from}
                value={span.to}
                onValue={(to) => set({ to })}
              />
            </Field>
            <Field className="grow basis-48">
              <Input
                aria-label={t("reason")}
                placeholder={t("reason")}
                maxLength={100}
                value={span.name ?? ""}
                onValue={(name) => set({ name })}
              />
            </Field>
            <IconButton icon={X} label={t("removeClosed")} onClick={() => onChange(closed.toSpliced(position, 1))} />
          </div>
        );
      })}
      <Button size="sm" icon={Plus} className="self-start" onClick={() => onChange([...closed, { from: "", to: "" }])}>
        {t("addClosed")}
      </Button>
    </fieldset>
  );
}
