import { expect, test } from "vitest";
import { matcher } from "#features/audition/match.ts";

const letter = (text) => `Hello Dana,\n\n${text}\n\nKind regards,\nSam`;
const RETURNS = "You can return anything within 30 days.";
const STOCK = "Our help centre has many more articles.";

test.each([
  ["same", RETURNS, "Thanks for writing. Returns are free for 30 days after delivery."],
  ["same", "Zboží můžete vrátit do 14 dnů.", "Na vrácení zboží máte 14 dnů."],
  ["same", "Your order 1042 was sent on 3 March.", "Your order 1042 was sent on 3 March by post."],
  ["lacks-facts", "Your order 1042 was sent on 3 March.", "Your order 1042 was sent on 9 March."],
  ["lacks-facts", RETURNS, `${RETURNS} I have also refunded your postage.`],
  ["lacks-facts", RETURNS, `${RETURNS} Your case number is RX204817.`],
  ["lacks-facts", "Zboží můžete vrátit do 14 dnů.", "Zboží můžete vrátit do 14 dnů. Peníze jsme vám už poslali."],
  ["different", RETURNS, "You can return anything within 14 days."],
  ["different", "We ship to Norway.", "We do not ship to Norway."],
  ["different", `${RETURNS} I have refunded your postage.`, RETURNS],
  ["different", `Gift wrapping is free. ${STOCK}`, `The shop has a ramp. ${STOCK}`],
])("%s: %s / %s", async (verdict, draft, sent) => {
  const match = await matcher(["a", "b", "c"].map((group) => ({ group, text: letter(STOCK) })));
  expect(await match(letter(draft), letter(sent))).toBe(verdict);
});

test("the encoder finds the same answer in other words, but cannot make up for a fact", async () => {
  const match = await matcher([], async (texts) => texts.map(() => Float32Array.of(1)));
  const [draft, sent] = ["Delivery costs nothing.", "Shipping is free."];
  expect(await (await matcher([]))(draft, sent)).toBe("different");
  expect(await match(draft, sent)).toBe("same");
  expect(await match(draft, `${sent} I have cancelled your order.`)).toBe("lacks-facts");
  expect(await match("Yes, we deliver on Sundays.", "No, only on weekdays.")).toBe("different");
});
