import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { liquid } from "#engine/steps/liquid.ts";
import { keywordsFor, searchable } from "#features/proposals/keywords.ts";
import { topicsIn } from "#features/topics/topics.ts";
import { customer, customers } from "../support/customers.ts";

const mailOf = ({ name, address }, newText = "A question", subject = "") => ({
  replyTo: { name, address },
  subject,
  newText,
});

/** The templates for these people's replies. `question` and `values` are optional. */
async function templates(people, reply, question = () => undefined, values = () => []) {
  const exchanges = people.map((one, number) => ({
    mail: mailOf(one, question(one, number)),
    reply: reply(one, number),
    values: values(one, number),
  }));
  return (await topicsIn(exchanges)).flatMap(({ template }) => template ?? []);
}

const RETURNS =
  "You can return any unopened item within 30 days. Put the invoice in the box and send it to Mill Lane 4, Brno. We refund the price as soon as it arrives.";
const GREETING = 'Hello {{ sender.name | split: " " | first }},';

describe("a proposed template keeps no customer's details", () => {
  test("the shop's own address and terms stay, and the name becomes a variable", async () => {
    expect(await templates(customers(12), ({ first }) => `Hello ${first},\n\n${RETURNS}`)).toEqual([
      `${GREETING}\n\n${RETURNS}`,
    ]);
  });

  test("a name that no variable gives back is taken out of the greeting, even when half of them share it", async () => {
    const answer = "zboží můžete vrátit do 30 dnů. Peníze pošleme zpět, jakmile k nám balík dorazí.";
    const reply = ({ last }, number) => `Dobrý den, ${number % 2 ? "paní Nováková" : `pane ${last}e`},\n\n${answer}`;
    expect(await templates(customers(14), reply)).toEqual([`Dobrý den,\n\n${answer}`]);
  });

  test("an amount that many but not all were told is left out", async () => {
    const reply = (_one, number) => `${RETURNS} You will get ${number % 2 ? 49 : 100 + number} EUR back.`;
    expect(await templates(customers(20), reply)).toEqual([RETURNS]);
  });

  test("what many of them bought is not written in for everybody", async () => {
    const item = (number) => (number % 2 ? "kettle" : ["mug", "tray", "sieve", "caddy", "whisk"][number % 5]);
    const reply = (_one, number) => `We are sorry about your ${item(number)}. ${RETURNS}`;
    expect(await templates(customers(20), reply, (_one, number) => `My ${item(number)} is ugly`)).toEqual([RETURNS]);
  });

  test("one customer who writes often, under tags or from many addresses, makes no group", async () => {
    const tagged = customers(30).map(({ name }, number) => ({ name, address: `da.na+${number}@example.com` }));
    const renamed = customers(30).map(({ address }) => ({ name: "Dana Reed", address }));
    expect(await templates(tagged, () => RETURNS)).toEqual([]);
    expect(await templates(renamed, () => RETURNS)).toEqual([]);
  });

  test("colleagues at one company leave neither its name nor its account number", async () => {
    const staff = customers(12).map((one) => ({ ...one, address: `${one.first}@initech.example`.toLowerCase() }));
    const reply = () => `${RETURNS} Greetings to Initech. We credit account 77-4410.`;
    expect(await templates(staff, reply, () => "Our account is 77-4410.")).toEqual([RETURNS]);
  });

  test("whatever details are scattered through the replies, none survives", async () => {
    const details = [
      (number) => `We have your address as ${number + 11} Linden Road, Flat ${number + 200}.`,
      (number) => `Our courier will call +420 601 ${220 + number} 118.`,
      (number) => `See https://shop.example/r/k${number}x9 for your label.`,
      (number) => `We copied in ${customer(number + 50).address} too.`,
      (number) => `Say hello to ${customer(number + 3).first} from us.`,
      (number) =>
        `We hope that your ${["asthma", "divorce", "surgery", "eviction", "diabetes", "trial", "debt"][number % 7]} eases.`,
    ];
    const sprinkles = fc.array(fc.subarray(details, { maxLength: 2 }), { minLength: 8, maxLength: 28 });
    let proposed = 0;
    await fc.assert(
      fc.asyncProperty(sprinkles, fc.subarray(details, { maxLength: 1 }), async (each, always) => {
        const reply = ({ first }, number) =>
          `Hello ${first},\n\n${[RETURNS, ...new Set([...always, ...(number % 2 ? each[number] : [])].map((say) => say(number)))].join(" ")}`;
        for (const template of await templates(customers(each.length), reply)) {
          expect(template).toBe(`${GREETING}\n\n${RETURNS}`);
          proposed++;
        }
      }),
      { seed: 5, numRuns: 60 },
    );
    expect(proposed).toBeGreaterThan(15);
  });
});

describe("grouping replies", () => {
  test("courtesies alone are no template", async () => {
    const facts = [
      "It holds two litres.",
      "Yes, by hand only.",
      "No.",
      "Green tea keeps for a year.",
      "Try cooler water.",
      "That one comes from Japan.",
    ];
    const reply = (_one, number) =>
      `Thank you very much for getting in touch with our little shop today. ${facts[number % 6]} If there is anything else that we can do for you, please just write again.`;
    expect(await templates(customers(24), reply)).toEqual([]);
  });

  test("two answers inside the same courtesies become two templates", async () => {
    const answers = ["We are open on weekdays from nine to five.", "Postage is free for any parcel above forty euros."];
    const reply = (number) =>
      `Thank you for getting in touch with our shop. ${answers[number % 2]} Do write again if anything is unclear.`;
    const question = (_one, number) => ["When are you open?", "What does postage cost?"][number % 2];
    expect((await templates(customers(20), (_one, number) => reply(number), question)).sort()).toEqual([
      reply(1),
      reply(0),
    ]);
  });

  test("rewordings and line wraps fall into one group, in the commonest wording", async () => {
    const wordings = [RETURNS, RETURNS.replace(" the box", " the\nbox"), RETURNS.replace("as soon as", "when")];
    expect(await templates(customers(12), (_one, number) => wordings[number % 3])).toEqual([RETURNS]);
  });

  test("a status that has since changed in the table is still a variable, and a word that only looks like one is not", async () => {
    const values = ({ order }) => [
      { expression: "order_number", text: order },
      { expression: "orders.status", text: "delivered" },
      { expression: "orders.status", text: "shipped", guessed: true },
    ];
    const reply = ({ order }) => `Your order ${order} is shipped. All our tea is shipped in paper.`;
    expect(await templates(customers(10), reply, undefined, values)).toEqual([
      "Your order {{ order_number }} is {{ orders.status }}. All our tea is shipped in paper.",
    ]);
  });

  test.each([
    ["an action, in the same words each time", () => `I have cancelled it. ${RETURNS}`],
    ["a limit that differs", (_one, number) => `The limit for you is ${[500, 1000, 2000][number % 3]} EUR a day.`],
    [
      "a town that differs",
      (_one, number) => `Collect it from our depot in ${["Leeds", "York", "Derby"][number % 3]}.`,
    ],
    [
      "yes for some and no for others",
      (_one, number) => (number % 2 ? "Yes, we deliver there." : "No, we do not deliver there."),
    ],
  ])("%s is no template", async (_what, reply) => {
    expect(await templates(customers(24), reply)).toEqual([]);
  });

  test("an answer that came with a file is no template", async () => {
    const exchanges = customers(10).map((one) => ({
      mail: mailOf(one),
      reply: "Print the label and stick it on.",
      hasFile: true,
    }));
    expect(await topicsIn(exchanges)).toMatchObject([{ route: "person", reason: "file", template: null }]);
  });

  test("braces in a reply stay text", async () => {
    const reply = "Type {{ mail.text }} or {% if x %} into the search box of our manual.";
    const [template] = await templates(customers(10), () => reply);
    expect(liquid.parseAndRenderSync(template)).toBe(reply);
  });
});

test("a keyword is proposed only when it is about the answer, and enough other mail shows that it is safe", async () => {
  const mails = customers(12).map((one) =>
    mailOf(one, `Hello,\nplease send a gift voucher to ${one.first} in Brno. I have not heard anything.\n${one.name}`),
  );
  const others = (count, text) => customers(count).map((one) => searchable(mailOf(one, text)));
  const keywords = (rest) => keywordsFor(mails, "Vouchers are sold on our website.", rest);
  expect(await keywords(others(40, "Hello, please send a new lid to me."))).toEqual([
    expect.stringContaining("voucher"),
  ]);
  expect(await keywords(others(5, "Hello, please send a new lid to me."))).toEqual([]);
  const refund = others(1, "You said please send a gift voucher to anyone, but I want my money.");
  expect(await keywords([...others(40, "A new lid"), ...refund])).toEqual([]);
});
