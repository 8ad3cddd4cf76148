import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { triage } from "./shop.ts";

const starter = JSON.parse(readFileSync("workflows/shop-support.en.json", "utf8"));
const { categories } = starter.steps.sort;
categories.return.keywords.push("refund*");
for (const name of ["order-status", "return", "complaint", "invoice"]) categories[name].next = "answer";
const flow = {
  ...starter,
  steps: { ...starter.steps, answer: { kind: "reply", template: "Here.", send: "automatic" } },
};

test.each([
  ["Where is my order? And please send it to my office instead.", "And please send it to my office instead."],
  ["Where is my order and can you add a second charger to it?", "and can you add a second charger to it?"],
  [
    "Where is my parcel?\nAlso, the voucher from your newsletter does not work.",
    "Also, the voucher from your newsletter does not work.",
  ],
  ["The zip on the last one was broken. Do you sell spare ones", "Do you sell spare ones"],
  ["I don't need a refund, only the washing instructions.", "I don't need a refund, only the washing instructions."],
  ["Where is my order? Cancel the second lamp.", "Cancel the second lamp."],
  ["Zásilka nedorazila. Změňte mi adresu na Brno.", "Změňte mi adresu na Brno."],
  ["Nechci zboží vrátit, jen potřebuji návod.", "Nechci zboží vrátit, jen potřebuji návod."],
  ["dobry den, kde je moje objednavka? a mate tu lampu i v bile?", "a mate tu lampu i v bile?"],
  ["Where is my order? ¿Pueden enviarlo a Madrid?", "¿Pueden enviarlo a Madrid?"],
  ["Kde je moje objednávka? Dá se vyzvednout osobně", "Dá se vyzvednout osobně"],
  ["Kde je moje objednávka a berete stravenky?", "a berete stravenky?"],
  ["Where is my order? My new address is Park Road 9.", "My new address is Park Road 9."],
  ["Zásilka nedorazila. Od pondělí bydlím v Brně.", "Od pondělí bydlím v Brně."],
  ["The tracking shows nothing. You charged my card twice.", "You charged my card twice."],
  ["Where is my order? The voucher does not work.", "The voucher does not work."],
  ["Where is my order? The paperwork is late too.", "The paperwork is late too."],
  ["Lampa je poškozená. Svetr vám posílám zpátky.", "Svetr vám posílám zpátky."],
  ["Zásilka nedorazila. Dám vás k soudu.", "Dám vás k soudu."],
  ["Where is my order? I will take you to court.", "I will take you to court."],
  ["Váza není rozbitá, jak jsem se bál.", "Váza není rozbitá, jak jsem se bál."],
  ["Luckily the vase was not damaged.", "Luckily the vase was not damaged."],
])("with no model, a keyword's draft says what it leaves open: %s", async (text, quote) => {
  const run = await triage(flow, { text });
  expect(run).toMatchObject({
    outcome: "person",
    reply: { automatic: false },
    decision: { route: "person", unchecked: true },
  });
  expect(run.decision.requests.filter(({ status }) => status === "open").map((open) => open.quote)).toEqual([quote]);
  expect(run.reply.notes.warnings[0].message).toContain(quote);
});

test.each([
  "I am writing for the third time. The tracking has shown nothing for weeks.",
  "Where is my order!!!",
  "My parcel has not arrived. What a useless shop you are.",
  "Kde je moje objednávka? Děláte si ze mě srandu.",
  "Píšu už potřetí, zásilka nedorazila.",
])("with no model, an angry mail gets no template by itself: %s", async (text) => {
  const run = await triage(flow, { text });
  expect(run).toMatchObject({ outcome: "person", reply: { automatic: false }, decision: { cause: "upset" } });
});

test.each([
  "Hello,\n\nWhere is my order 10045? I bought it last week. Can you help?\n\nThanks,\nDana",
  "My parcel has not arrived. When will it ship? Please let me know.",
  "Hi, how are you? The lamp came broken and I am sad about it. What should I do?",
  "I would like a refund for order 10045 and the\nshipping, please.",
  "Dobrý den, kde je moje objednávka? Můžete to prosím prověřit? Děkuji.",
  "I have not had my refund yet.",
  "I bought the coat last week. I would like to return it.",
  "The lamp came broken. It does not work.",
  "Where is my order?\n\nThanks,\nSue Court",
])("with no model, a plain mail is still answered: %s", async (text) => {
  expect(await triage(flow, { text })).toMatchObject({ outcome: "send", decision: { route: "workflow" } });
});

test("with no model, a subject that names a request does not count as another", async () => {
  const run = await triage(flow, { subject: "New address", text: "Where is my order? I have moved to York." });
  expect(run.decision.requests.map(({ quote }) => quote)).toEqual(["Where is my order?", "I have moved to York."]);
});

test("with no model, a mail too long to check is not taken for a plain one", async () => {
  const run = await triage(flow, { text: `Where is my order?\n${"It rained. ".repeat(2000)}` });
  expect(run).toMatchObject({ outcome: "person", reply: { notes: { warnings: [{ code: "request-open" }] } } });
});

test.each([
  [
    "Where is my order? The voucher code from your newsletter got refused.",
    "The voucher code from your newsletter got refused.",
  ],
  ["Kde je moje objednávka? Konvice z minula teče.", "Konvice z minula teče."],
])("with no model, a statement about something else holds the reply and is shown: %s", async (text, aside) => {
  expect(await triage(flow, { text })).toMatchObject({
    outcome: "draft",
    reply: { automatic: false, notes: { warnings: [{ code: "aside-unchecked", values: { aside } }] } },
  });
});
