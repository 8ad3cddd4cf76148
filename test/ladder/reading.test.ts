import { expect, test } from "vitest";
import { learnableText, senderOf, sentencesOf } from "#features/learning/reading.ts";

const read = (newText, subject = "") => learnableText([{ subject, newText }]);

test("names, numbers and signatures are left out of what is stored", () => {
  const text =
    "Kde je můj balík?\n\nJana Nováková\nTel. +420 601 123 456\njana@example.cz\n-- \nPošta, a.s., vždy včas";
  expect(read(text, "Re: Odp: Zásilka")).toBe("Zásilka\nKde je můj balík?");
});

test.each([
  "Cancel My Order",
  "Hello,\nCANCEL MY ORDER",
  "Thanks for the help.\nCancel my order",
  "Hi,\nCancel My Order\nJohn",
])("a short request is not taken for a signature: %j", (text) =>
  expect(read(text).toLowerCase()).toContain("cancel my order"),
);

test("a huge mail is cut, never inside a character", () => {
  const text = read(`a${"😀 word".repeat(500_000)}`, "x".repeat(100_000));
  expect([text.length <= 2600, text.isWellFormed()]).toEqual([true, true]);
});

test("a plus tag makes no new sender", () => expect(senderOf("dana+17@example.com")).toBe("dana@example.com"));

test.each([
  ["in capitals", "Where is my parcel?\nCancel My Order\nJohn"],
  ["below the signature", "Where is my parcel?\n-- \nJohn of Leeds\nP.S. Cancel my order"],
])("a second request %s is read", (_, text) => expect(read(text).toLowerCase()).toContain("cancel my order"));

test("a wrapped line is one sentence, and a subject never runs into the text", () => {
  const text = "Lamp\nwhere is the lamp that I ordered from your shop at the start of\nlast month? Thanks";
  expect(sentencesOf(text).map(({ words }) => words.length)).toEqual([1, 17, 1]);
});
