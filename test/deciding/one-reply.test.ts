import { expect, test } from "vitest";
import { joinTexts, notYetSaid } from "#engine/decision/one-reply.ts";

test.each([
  [
    "greetings inside the first line",
    ["Hello Dana, we have your request.", "Hello Dana, we are open at 9."],
    "Hello Dana, we have your request.\n\nWe are open at 9.",
  ],
  [
    "a greeting in the second text alone",
    ["It left today.", "Hi,\n\nWe open at 9."],
    "Hi,\n\nIt left today.\n\nWe open at 9.",
  ],
  [
    "a greeting inside the second text's first line",
    ["We are open from 9.", "Hello Dana, it left."],
    "Hello Dana,\n\nWe are open from 9.\n\nIt left.",
  ],
  [
    "a Czech greeting in the second text alone",
    ["Otevíráme v 9.", "Dobrý den, zásilka odešla."],
    "Dobrý den,\n\nOtevíráme v 9.\n\nZásilka odešla.",
  ],
  [
    "a greeting inside the first text alone",
    ["Hello Dana, it left.", "We open at 9."],
    "Hello Dana, it left.\n\nWe open at 9.",
  ],
  [
    "sign-offs of two lengths",
    ["It left.\n\nThanks,\nEva", "We open at 9.\n\nBest regards,\nEva Novak\nExample Ltd."],
    "It left.\n\nWe open at 9.\n\nBest regards,\nEva Novak\nExample Ltd.",
  ],
  [
    "sign-offs on the last line",
    ["Hi Dana! It left. Best regards, Shop", "Hi Dana! We open at 9. Best regards, Shop"],
    "Hi Dana! It left.\n\nWe open at 9.\n\nBest regards, Shop",
  ],
  [
    "a bare name in place of a sign-off",
    ["It left.\n\nThe Shop Team", "We open at 9.\n\nThe Shop Team"],
    "It left.\n\nWe open at 9.\n\nThe Shop Team",
  ],
  [
    "Czech",
    [
      "Dobrý den,\n\nzásilka odešla.\n\nS pozdravem\nEva",
      "Dobrý den, paní Nováková,\n\notevíráme v 9.\n\nS pozdravem\nEva",
    ],
    "Dobrý den,\n\nzásilka odešla.\n\nOtevíráme v 9.\n\nS pozdravem\nEva",
  ],
  [
    "a language that no list has",
    ["Szia Dana,\n\nElküldtük.\n\nÜdvözlettel,\nEva", "Szia Dana,\n\nKilenckor nyitunk.\n\nÜdvözlettel,\nEva"],
    "Szia Dana,\n\nElküldtük.\n\nKilenckor nyitunk.\n\nÜdvözlettel,\nEva",
  ],
  [
    "the same courtesies around each",
    ["Thank you for writing. It left. Write any time.", "Thank you for writing. We open at 9. Write any time."],
    "Thank you for writing. It left.\n\nWe open at 9. Write any time.",
  ],
  [
    "a link that opens a text",
    ["It left.", "Hello,\nshop.example/hours has them."],
    "Hello,\nIt left.\n\nshop.example/hours has them.",
  ],
  [
    "thanks that lead into a sentence",
    ["Hello,\n\nThank you, we have sent your parcel today.", "We open at 9."],
    "Hello,\n\nThank you, we have sent your parcel today.\n\nWe open at 9.",
  ],
])("texts become one letter: %s", (_, texts, joined) => {
  expect(joinTexts(texts, "Dana")).toBe(joined);
});

test("a name with a comma is greeted once", () => {
  const texts = ["Hello Reed, Dana, it left.", "Hello Reed, Dana, we open at 9."];
  expect(joinTexts(texts, "Reed, Dana")).toBe("Hello Reed, Dana, it left.\n\nWe open at 9.");
});

test("no fact of a text is lost to its sign-off or greeting", () => {
  const texts = [
    "Hello, your code is:\nAB-12\n\nThanks,\nEva\nTracking: 1Z999",
    "Hello your parcel left today, at noon.\n\nThanks,\nEva Novak\nExample Shop Limited\nPrague",
  ];
  const joined = joinTexts(texts, "Dana");
  for (const fact of ["AB-12", "Tracking: 1Z999", "parcel left today", "at noon"]) expect(joined).toContain(fact);
});

test.each(["Yes. ", " ", "\n", "a,\n"])("a template that echoes half a megabyte of %j is joined at once", (piece) => {
  const huge = `Hello,\n\nYou wrote: ${piece.repeat(500_000 / piece.length)} and so on.\n\nKind regards,\nThe Shop`;
  const before = process.cpuUsage();
  expect(joinTexts([huge, "We are open."], "Dana").slice(-60)).toMatch(/on\.\n\nWe are open\.\n\nKind regards/);
  expect(notYetSaid("We are open.", huge, "Dana")).toBe("We are open.");
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(3);
});
