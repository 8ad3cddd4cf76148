import { expect, test } from "vitest";
import { fold, oneLine } from "#platform/base/text.ts";

const byUnicode = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");

test("a long text folds as Unicode says, whichever character is in it", () => {
  const texts = Array.from({ length: 0x500 }, (_, code) => `Příliš ŽLUŤOUČKÝ kůň ${String.fromCharCode(code)} úpěl`);
  expect(texts.map(fold)).toEqual(texts.map(byUnicode));
  expect(fold("Ž".repeat(30_000))).toBe("z".repeat(30_000));
});

test("any run of white space becomes one space", () => {
  expect(oneLine(" a\tb \n c\u00a0d  e f ")).toBe("a b c d e f");
});
