import { expect, test } from "vitest";
import { findQuotes } from "../../app/(app)/inbox/decision/requests.ts";

test.each([
  [
    "whatever the white space",
    "Is it\r\n  red\u00a0(or $5)?",
    ["Is it red (or $5)?"],
    ["Is it\r\n  red\u00a0(or $5)?"],
  ],
  ["as far as a clipped one goes", "Send me the lamp", ["Send me the la…"], ["Send me the la"]],
  ["in the mail's order", "One. Two.", ["Two.", "One."], ["One.", "Two."]],
  ["with no two overlapping", "Where is it? Where", ["Where is it?", "Where", "is it"], ["Where is it?", "Where"]],
  ["or not at all", "Hello", [undefined, "…", "Bye"], []],
])("a request's words are found %s", (_, text, quotes, marked) => {
  const found = findQuotes(
    text,
    quotes.map((quote) => ({ quote })),
  );
  expect(found.map(({ start, end }) => text.slice(start, end))).toEqual(marked);
});
