import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { addDays, type Day, localClock } from "#engine/calendar/days.ts";
import { holidayLibrary, holidaysOf, placeOfZone } from "#engine/calendar/holidays.ts";
import { invalid } from "#platform/base/errors.ts";
import { LOCALES, type Locale } from "#platform/base/languages.ts";
import { holidayPlace, timeZone } from "./inputs.ts";

export const listHolidays = defineOperation({
  summary:
    "The public holidays of the coming year in a place, by default the time zone's country, and the countries and regions to choose from.",
  scope: "admin",
  route: "GET /holidays",
  input: z.object({ timeZone, place: holidayPlace.optional() }),
  async run({ timeZone, place }) {
    const usual = placeOfZone(timeZone) ?? null;
    const today = localClock(timeZone, Date.now()).day;
    const lists = LOCALES.map(async (language) => [language, await listsIn(language, place ?? usual ?? "none", today)]);
    // In every language, so that the first data of a page serves whoever reads it.
    const byLanguage: Record<Locale, Awaited<ReturnType<typeof listsIn>>> = Object.fromEntries(
      await Promise.all(lists),
    );
    return { usual, byLanguage };
  },
});

async function listsIn(language: Locale, place: string, today: Day) {
  const rules = new (await holidayLibrary())();
  const names = new Intl.DisplayNames(language, { type: "region" });
  const countries = Object.keys(rules.getCountries())
    .map((code) => ({ place: code, name: names.of(code) ?? code }))
    .sort((a, b) => a.name.localeCompare(b.name, language));
  const [country = ""] = place.split("-");
  const regions = Object.entries(rules.getStates(country, language) ?? {}).flatMap(([state, name]) => [
    { place: `${country}-${state}`, name },
    ...Object.entries(rules.getRegions(country, state, language) ?? {}).map(([region, part]) => ({
      place: `${country}-${state}-${region}`,
      name: `${name}: ${part}`,
    })),
  ]);
  const holidayOn = place === "none" ? undefined : await holidaysOf(place, language);
  const coming = Array.from({ length: 365 }, (_, later) => addDays(today, later)).flatMap((day) => {
    const name = holidayOn?.(day)?.name;
    return name ? { day, name } : [];
  });
  return { countries, regions, coming };
}

/** The library gives no holidays, and no error, for a place that it does not know. */
export async function requireKnownPlace(place = "none"): Promise<void> {
  if (place === "none") return;
  const rules = new (await holidayLibrary())();
  const [country = "", state, region] = place.split("-");
  const known = !state ? rules.getCountries() : !region ? rules.getStates(country) : rules.getRegions(country, state);
  if (Object.hasOwn(known ?? {}, region ?? state ?? country)) return;
  throw invalid(
    "unknown-holidays",
    `No public holidays are known for "${place}".`,
    "Choose a country or a region from the list, such as GB-ENG.",
    { values: { place } },
  );
}
