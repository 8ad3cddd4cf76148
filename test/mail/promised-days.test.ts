import { expect, test } from "vitest";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { returnTime } from "#features/promises/bring-back.ts";
import { findPromises } from "#features/promises/find.ts";
import { HELD_OUT } from "./promise-sentences.ts";

const businessHours = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00" };
const prague = await calendarOf({ timeZone: "Europe/Prague", businessHours });
const TUESDAY = Date.parse("2027-01-05T10:00Z");
const daysIn = async (text, at = TUESDAY, calendar = prague) =>
  (await findPromises(text, at, calendar)).map(({ day }) => day);

test.each([
  ["We will refund you by Friday.", "01-08"],
  ["Ozveme se do pátku.", "01-08"],
  ["ozveme se do patku", "01-08"],
  ["We’ll answer within 3 working days.", "01-08"],
  ["You will have it in 3-5 business days.", "01-12"],
  ["Peníze vrátíme do 15. 1.", "01-15"],
  ["Zboží odešleme v pátek 15. ledna.", "01-15"],
  ["It will ship on Friday, 15 January.", "01-15"],
  ["I will call you tomorrow morning.", "01-06"],
  ["I will write by next Monday.", "01-11"],
  ["We will write on Thursday next week.", "01-14"],
  ["Dám vám vědět příští týden ve čtvrtek.", "01-14"],
  ["Vyřídíme to do konce týdne.", "01-08"],
  ["We will pay by the end of the month.", "01-31"],
  ["Reklamaci vyřídíme do třiceti dnů.", "02-04"],
  ["Chybu napravíme do 24 hodin.", "01-06"],
  ["We are going to fix this by the 20th.", "01-20"],
  ["Expect a tracking number from us on Monday.", "01-11"],
  ["Odpovíme do 48 hodin.", "01-07"],
  ["We will look into it and write by Thursday.", "01-07"],
  ["Ozveme se, nejpozději ve středu.", "01-06"],
  ["We got your parcel on Monday and will refund it by Friday.", "01-08"],
  ["Your order of 7 January will leave on 12 January.", "01-12"],
  ["If it is in stock, we will send it on Thursday.", "01-07"],
])("%s promises %s", async (text, day) => {
  expect(await daysIn(`Hello,\n\n${text}\n\nBye`)).toEqual([`2027-${day}`]);
});

test.each([
  "We are open Monday to Friday, 9 to 5.",
  "We will be closed on Friday.",
  "V pátek budeme mít zavřeno.",
  "It was delivered on Monday.",
  "Zásilku jsme odeslali v pondělí.",
  "Please send it back by Friday.",
  "You will need to pay by 15 January.",
  "Zboží nám prosím pošlete do 15. 1.",
  "> We will refund you by Friday.",
  'The carrier says "we will come on Friday".',
  "You wrote that you will be home on Friday.",
  "We will not make it by Friday.",
  "Prices will go up on 1 February.",
  "Výprodej bude probíhat do 20. ledna.",
  "Will you be at home on Friday?",
  "Once it is back, we will refund you within 14 days.",
  "We will usually answer within 2 days.",
  "We will check what happened on 28 December.",
])("%s promises nothing", async (text) => {
  expect(await daysIn(text)).toEqual([]);
});

test("a reply of nothing but blank lines is read at once", async () => {
  const before = process.cpuUsage();
  expect(await daysIn("\n".repeat(200_000))).toEqual([]);
  expect(process.cpuUsage(before).user).toBeLessThan(2e6);
});

test("days count in the mailbox's zone and by its holidays", async () => {
  const lateOnTuesday = Date.parse("2027-01-05T23:30Z");
  const newYork = await calendarOf({ timeZone: "America/New_York", businessHours });
  expect(await daysIn("We will call tomorrow.", lateOnTuesday)).toEqual(["2027-01-07"]);
  expect(await daysIn("We will call tomorrow.", lateOnTuesday, newYork)).toEqual(["2027-01-06"]);
  expect(await daysIn("We will call by 02/03/2027.", TUESDAY, newYork)).toEqual(["2027-02-03"]);
  expect(await daysIn("Ozveme se do 2 pracovních dnů.", Date.parse("2026-12-23T10:00Z"))).toEqual(["2026-12-29"]);
});

test.each([
  ["2027-01-08", "2027-01-08T08:00Z"],
  ["2027-01-10", "2027-01-08T08:00Z"],
  ["2027-01-05", "2027-01-05T15:00Z"],
])("a promise for %s comes back at %s, while it can still be kept", (day, at) => {
  expect(returnTime(prague, day, TUESDAY)).toBe(Date.parse(at));
});

test.each([
  ["en", { found: 15, wrongDay: 0, falseOffers: 2 }],
  ["cs", { found: 17, wrongDay: 0, falseOffers: 2 }],
])("the held-out sentences in %s give the figures in the manual", async (language, figures) => {
  const counted = { found: 0, wrongDay: 0, falseOffers: 0 };
  for (const [text, day] of HELD_OUT[language]) {
    const days = await daysIn(text);
    if (days.length > 0) counted[!day ? "falseOffers" : days.join() === `2027-${day}` ? "found" : "wrongDay"]++;
  }
  expect(counted).toEqual(figures);
});
