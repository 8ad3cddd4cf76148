import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { addDays, localClock } from "#engine/calendar/days.ts";
import { holidayLibrary, holidaysOf, placeOfZone } from "#engine/calendar/holidays.ts";
import { holidayPlace, language, timeZone } from "./inputs.ts";

export const listHolidays = defineOperation({
  summary:
    "The public holidays of the coming year in a place, by default the time zone's country, and the countries and regions to choose from.",
  scope: "admin",
  route: "GET /holidays",
  input: z.object({ timeZone, place: holidayPlace.optional(), language: language.default("en") }),
  async run({ timeZone, place: chosen, language }) {
    const Holidays = await holidayLibrary();
    const rules = new Holidays();
    const usual = placeOfZone(timeZone) ?? null;
    const place = chosen ?? usual ?? "none";
    const [country = ""] = place.split("-");
    const regions = Object.entries(rules.getStates(country, language) ?? {}).flatMap(([state, name]) => [
      { place: `${country}-${state}`, name },
      ...Object.entries(rules.getRegions(country, state, language) ?? {}).map(([region, part]) => ({
        place: `${country}-${state}-${region}`,
        name: `${name}: ${part}`,
      })),
    ]);
    const holidayOn = place === "none" ? undefined : await holidaysOf(place, language);
    const today = localClock(timeZone, Date.now()).day;
    const coming = Array.from({ length: 365 }, (_, later) => addDays(today, later)).flatMap((day) => {
      const name = holidayOn?.(day)?.name;
      return name ? { day, name } : [];
    });
    return { usual, countries: Object.keys(rules.getCountries()), regions, coming };
  },
});
