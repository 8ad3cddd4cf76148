import { expect, test } from "vitest";
import { unsupportedFacts } from "#engine/steps/facts.ts";

const NOW = Date.UTC(2027, 2, 1);
const marked = (draft, source) => unsupportedFacts(draft, [source], NOW).map(({ quote }) => quote);

test.each([
  ["It costs 1 299,90 Kč.", '{"total":1299.9}'],
  ["It costs $1,299.90.", "Price: 1299.90 USD"],
  ["You get 15 % off.", "a 15% discount"],
  ["Dorazí 3. března.", '{"delivery":"2027-03-03T10:00:00Z"}'],
  ["It arrives on March 3, 2027.", "Doručení 3. 3. 2027"],
  ["See shop.example/returns.", "Form: https://www.shop.example/returns/."],
  ["Write to Help@shop.example or visit shop.example.", "help@shop.example"],
  ["Pay to CZ65 0800 0000 1920 0014 5399.", "IBAN CZ6508000000192000145399"],
  ["Účet 2900123456/2010.", "č. ú. 2900123456 / 2010"],
  ["Call +420 777 123 456.", "tel. 777123456"],
  ["Pošlete to na Dlouhá 12, 110 00 Praha.", "Sídlo: Dlouha 12, 11000 Praha 1"],
  ["Thank you. We will answer within 2 days, e.g. by e-mail.", ""],
])("a fact counts as stated however it is written: %s", (draft, source) => {
  expect(marked(draft, source)).toEqual([]);
});

test.each([
  ["We refund 299 Kč.", "Total 1 299 Kč", "299 Kč"],
  ["We refund €450.", "Total 450 Kč", "€450"],
  ["You get 20% off.", "It costs 20 Kč", "20%"],
  ["We refund 12 Kč.", "Ordered on 12 March", "12 Kč"],
  ["It arrives on 4 March.", "2027-03-03", "4 March"],
  ["Valid until 3. 3. 2028.", "2027-03-03", "3. 3. 2028"],
  ["See https://shop.example/refund.", "https://shop.example/returns", "https://shop.example/refund"],
  ["See https://shop.example.evil.io.", "https://shop.example", "https://shop.example.evil.io"],
  ["Write to boss@shop.example.", "big-boss@shop.example", "boss@shop.example"],
  ["Účet 2900123457/2010.", "2900123456/2010", "2900123457/2010"],
  ["Pay to CZ65 0800 0000 1920 0014 5390.", "CZ6508000000192000145399", "CZ65 0800 0000 1920 0014 5390"],
  ["Send it to 221 Baker Street.", "We are at 10 Baker Street", "221 Baker Street"],
])("an invented fact is marked: %s", (draft, source, quote) => {
  expect(marked(draft, source)).toEqual([quote]);
});
