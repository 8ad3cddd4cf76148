import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  addBusinessMinutes,
  addWorkingDays,
  businessMinutesBetween,
  isOpen,
  workingDaysBetween,
} from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { momentOf } from "#engine/calendar/days.ts";
import { placeOfZone } from "#engine/calendar/holidays.ts";

const OFFICE = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00" };
const ALWAYS = { days: [1, 2, 3, 4, 5, 6, 7], from: "00:00", to: "00:00", holidays: "none" };
const calendar = (hours = {}, timeZone = "Europe/Prague") =>
  calendarOf({ timeZone, businessHours: { ...OFFICE, ...hours } });
const at = Date.parse;

test("with nothing chosen, a shop keeps the public holidays of its time zone's country", async () => {
  expect(isOpen(await calendar(), at("2027-01-01T10:00+01:00"))).toBe(false);
  expect(isOpen(await calendar(), at("2027-03-29T10:00+02:00"))).toBe(false);
  // Maundy Thursday has a name, and is a working day.
  expect(isOpen(await calendar(), at("2027-03-25T10:00+01:00"))).toBe(true);
  expect(isOpen(await calendar({ holidays: "none" }), at("2027-01-01T10:00+01:00"))).toBe(true);
  const zones = ["Europe/Bratislava", "Europe/Berlin", "Europe/Kyiv", "America/Chicago", "Europe/London", "UTC"];
  expect(zones.map(placeOfZone)).toEqual(["SK", "DE", "UA", "US", "GB-ENG", undefined]);
});

test("regions, holidays of several days or half a day, and the owner's own closed days count", async () => {
  expect((await calendar({ holidays: "DE-BY" })).isHoliday("2027-01-06")).toBe(true);
  expect((await calendar({ holidays: "DE-BE" })).isHoliday("2027-01-06")).toBe(false);
  expect((await calendar({ holidays: "RO" })).isHoliday("2026-01-02")).toBe(true);
  expect((await calendar({}, "Atlantic/Reykjavik")).openOn("2027-12-24")).toEqual([
    [at("2027-12-24T09:00Z"), at("2027-12-24T13:00Z")],
  ]);
  const own = await calendar({ closed: [{ from: "2027-07-12", to: "2027-07-23" }] });
  expect(addWorkingDays(own, "2027-07-09", 1)).toBe("2027-07-26");
});

test("business minutes skip a lunch break, a short Friday, Easter and the change to summer time", async () => {
  const lunch = [
    { from: "13:00", to: "17:00" },
    { from: "09:00", to: "12:00" },
  ];
  const shop = await calendar({ byDay: { 4: lunch, 5: [{ from: "09:00", to: "11:00" }] } });
  const thursday = at("2027-03-25T11:00+01:00");
  expect(addBusinessMinutes(shop, thursday, 90)).toBe(at("2027-03-25T13:30+01:00"));
  expect(addBusinessMinutes(shop, thursday, 6 * 60)).toBe(at("2027-03-30T10:00+02:00"));
  expect(businessMinutesBetween(shop, at("2027-04-02T00:00Z"), at("2027-04-05T00:00Z"))).toBe(120);
  expect(addWorkingDays(shop, "2027-03-25", 1)).toBe("2027-03-30");
  expect(addWorkingDays(shop, "2027-03-30", -1)).toBe("2027-03-25");
  expect(workingDaysBetween(shop, "2027-03-24", "2027-03-31")).toBe(3);
});

test("a time that the clocks skip or repeat is still one moment", () => {
  expect(momentOf("Europe/Prague", "2027-03-28", "02:30")).toBe(at("2027-03-28T03:30+02:00"));
  expect(momentOf("Europe/Prague", "2027-10-31", "02:30")).toBe(at("2027-10-31T02:30+02:00"));
});

test("a mailbox that never opens has no deadline", async () => {
  const never = await calendar({ days: [], holidays: "none" });
  expect(addBusinessMinutes(never, at("2027-01-04"), 1)).toBeUndefined();
  expect(addWorkingDays(never, "2027-01-04", 1)).toBeUndefined();
});

test("in any zone, adding and measuring agree, and a mailbox that never closes counts plain time", async () => {
  const zones = fc.constantFrom("Europe/Prague", "Pacific/Kiritimati", "Pacific/Pago_Pago", "America/Santiago");
  const times = fc.integer({ min: at("2027-01-01"), max: at("2028-01-01") });
  const overlapping = { from: "22:00", to: "10:00", byDay: { 3: [{ from: "08:00", to: "12:00" }] }, holidays: "none" };
  await fc.assert(
    fc.asyncProperty(zones, times, fc.nat(20_000), async (zone, from, minutes) => {
      expect(addBusinessMinutes(await calendar(ALWAYS, zone), from, minutes)).toBe(from + minutes * 60_000);
      const nights = await calendar(overlapping, zone);
      expect(businessMinutesBetween(nights, from, addBusinessMinutes(nights, from, minutes))).toBe(minutes);
    }),
    { seed: 16, numRuns: 60 },
  );
});
