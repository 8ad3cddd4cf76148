import { expect, test } from "vitest";
import { differenceOf } from "../../app/_ui/difference.ts";

const marked = (before, after) =>
  differenceOf(before, after)
    .parts.map(({ value, added, removed }) => (added ? `[+${value}]` : removed ? `[-${value}]` : value))
    .join("");

test("an edit is marked in whole phrases", () => {
  expect(
    marked("Your order leaves on Monday morning, by post.", "Your order leaves next Friday evening, by post."),
  ).toBe("Your order leaves [-on Monday morning][+next Friday evening], by post.");
});

test("a rewrite is the old text and then the new one", () => {
  const before = "Hello Dana,\n\nthank you for the message. We will look at it and write back to you soon.";
  const after = "Hello Dana,\n\nthe parcel left our store today, and you can follow it with the link below.";
  expect(marked(before, after)).toBe(`[-${before}][+${after}]`);
});

test("a long addition leaves the rest unmarked", () => {
  const more = " It comes by post, and should be with you before the end of the week.";
  expect(marked("It has left.", `It has left.${more}`)).toBe(`It has left.[+${more}]`);
});
