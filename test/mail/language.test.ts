import { expect, test } from "vitest";
import { languageOf } from "#engine/mail/language.ts";

test.each([
  ["cs", "Dobrý den, kde je můj balík?"],
  ["cs", "Kdy mi poslete penize zpet?"],
  ["cs", "Diky moc!"],
  ["cs", "Hrnek dorazil rozbitý, co teď?"],
  ["sk", "Dobry den, chcel by som vratit tovar."],
  ["en", "Hello, do you ship to Plzeň? Jiří Dvořák"],
  ["en", "What's the U.S. delivery time?"],
  ["de", "Wo ist mein Paket?"],
  ["pl", "Gdzie jest moja paczka?"],
  ["uk", "Добрий день, де моє замовлення?"],
  ["hu", "Jó napot kívánok, szeretném megkérdezni, hogy mikor érkezik meg a csomagom, amelyet a múlt héten rendeltem."],
  [null, ""],
  [null, "OK"],
  [null, "OBJ-5521 https://shop.example/the/order"],
])("%s: %s", (language, text) => {
  expect(languageOf(text)).toBe(language);
});
