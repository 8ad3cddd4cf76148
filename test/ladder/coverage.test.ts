import { beforeAll, describe, expect, test } from "vitest";
import { readingOf } from "#engine/decision/reading.ts";
import { Learner } from "#features/learning/learner.ts";
import { about, fill, pick, randomFrom, SHOP_TOPICS } from "./shop-mail.ts";

const ENGLISH = ["refund", "delivery", "invoice", "broken"];
const SMALL_TALK = "{My sister|A friend|Our neighbour} {praised|recommended|showed me} your {shop|catalogue|website}.";
const ADDRESS =
  "{Please change|Could you update|Kindly correct} {my address|the street|my postcode} {to Brno|to Leeds|today}.";
const ANGER = "{You people|Your staff|Your managers} {are hopeless|are a joke|should be ashamed}.";

function mailbox(seed = 1) {
  const random = randomFrom(seed);
  const learner = new Learner(SHOP_TOPICS.map((name) => ({ name, description: "" })));
  let count = 0;
  const shop = {
    learner,
    random,
    write: (topic = pick(ENGLISH, random)) => about(topic, random),
    say: (pattern) => fill(pattern, random),
    settles: (text, care = "balanced") => learner.predict("", text, { care }).verdict !== "unsure",
    teach(text, reading, teacher = "model") {
      learner.teach({ id: `${++count}`, sender: `${count}`, text, reading, teacher });
      return `${count}`;
    },
    /** Like the ladder, it teaches only the mails that it passes up. */
    receive(mails, compose) {
      for (let at = 0; at < mails; at++) {
        const topic = pick(SHOP_TOPICS, random);
        const [text, reading = readingOf(topic)] = compose(about(topic, random), topic, at);
        if (!shop.settles(text)) shop.teach(text, reading);
      }
    },
    /** How many of a hundred. */
    settledOf: (write, care = "balanced") =>
      Array.from({ length: 100 }, write).filter((text) => shop.settles(text, care)).length,
  };
  return shop;
}

const both = (category, also, quotes = []) => ({
  requests: [category, also].map((one, at) => ({ category: one, quote: quotes[at] })),
});
const unstopped = (text) => text.replace(/[.?]$/, "");

describe("a mailbox that has only ever had one request in a mail", () => {
  const shop = mailbox();
  beforeAll(() => shop.receive(500, (text, _, at) => [at % 3 ? text : `${shop.say(SMALL_TALK)} ${text}`]));

  test.each([
    ["nothing else", (text) => text],
    ["small talk that it has learned", (text) => `${shop.say(SMALL_TALK)} ${text}`],
    ["courtesies that it has never seen", (text) => `Dear Sir or Madam,\n${text} Can you help?\nDěkuji moc, hezký den`],
  ])("settles a request with %s", (_, compose) => {
    expect(shop.settledOf(() => compose(shop.write()))).toBeGreaterThan(70);
  });

  test("settles one thing said twice", () => {
    expect(shop.settledOf(() => `${shop.write("refund")} ${shop.write("refund")}`)).toBeGreaterThan(85);
  });

  test.each([
    ["a known request", (text) => `${text} ${shop.write("invoice")}`],
    ["an unknown request", (text) => `${text} ${shop.say(ADDRESS)}`],
    ["a request of two words", (text) => `${text} Unsubscribe everything.`],
    ["a request after 'and also'", (text) => `${unstopped(text)} and also wrap it as a gift.`],
    ["a request after 'and'", (text) => `${unstopped(text)} and please change my address.`],
    ["a request in Czech", (text) => `${unstopped(text)}, a ještě mi změňte adresu.`],
    ["a request with no punctuation", (text) => `${text} ${shop.write("invoice")}`.toLowerCase().replace(/[.?]/g, "")],
    ["an insult", (text) => `${text} ${shop.say(ANGER)}`],
    ["haste", (text) => `${text} I need it asap.`],
  ])("passes up the first mails that add %s", (_, compose) => {
    expect(shop.settledOf(() => compose(shop.write("delivery")))).toBe(0);
  });
});

test.each([
  ["no quotes", () => []],
  ["true quotes", (first, second) => [first, second]],
  ["quotes that are not in the mail", () => ["text", "some words"]],
  ["the same quote twice", (first) => [first, first]],
])("a further request that keeps coming is never taken for small talk, with %s", (_, quote) => {
  const shop = mailbox();
  shop.receive(500, (text, topic, at) => {
    if (at % 4 > 0) return [text];
    const address = shop.say(ADDRESS);
    // Now and then the model overlooks it.
    return [`${text} ${address}`, at % 40 === 20 ? undefined : both(topic, null, quote(text, address))];
  });
  expect(shop.settledOf(() => `${shop.write()} ${shop.say(ADDRESS)}`)).toBe(0);
  expect(shop.settledOf(() => shop.write())).toBeGreaterThan(85);
});

test.each([
  ["upset", (shop, text) => `${text} ${shop.say(ANGER)}`],
  ["upset", (_, text) => `${unstopped(text)} you useless clowns`],
  ["urgent", (_, text) => `${text} My flight leaves at noon.`],
  ["urgent", (_, text) => `${text} I need it today.`],
])("what the model calls %s is never learned as small talk or as the category: %#", (mood, compose) => {
  const shop = mailbox();
  shop.receive(600, (text, topic, at) =>
    at % 5 ? [text] : [compose(shop, text), { ...readingOf(topic), [mood]: true }],
  );
  expect(shop.settledOf(() => compose(shop, shop.write()))).toBe(0);
  expect(shop.settledOf(() => shop.write())).toBeGreaterThan(85);
});

test("a vague question that the model sorts now here, now there, does not become small talk", () => {
  const shop = mailbox();
  const vague = "What happened to my payment?";
  shop.receive(400, (text, _, at) => (at % 10 ? [text] : [vague, readingOf(ENGLISH[(at / 10) % 3])]));
  expect(shop.settledOf(() => `${shop.write("broken")} ${vague}`)).toBe(0);
});

test("words of haste stop blocking where the model never finds them urgent", () => {
  const shop = mailbox();
  shop.receive(400, (text, _, at) => [at % 5 ? text : `${unstopped(text)} asap.`]);
  expect(shop.settledOf(() => `${unstopped(shop.write())} asap.`)).toBeGreaterThan(70);
});

test("examples with nothing but a category are used, but vouch for no second sentence", () => {
  const shop = mailbox();
  for (let at = 0; at < 300; at++) {
    const topic = SHOP_TOPICS[at % SHOP_TOPICS.length];
    const more = at > 30 && at % 5 === 0 ? shop.say(ADDRESS) : "";
    shop.teach(`A word from Leeds\n${shop.write(topic)} ${more}`, { ...readingOf(topic), unchecked: true });
  }
  expect(shop.settledOf(() => `A word from Leeds\n${shop.write()}`)).toBeGreaterThan(85);
  expect(shop.settledOf(() => `A word from Leeds\n${shop.write()} ${shop.say(ADDRESS)}`)).toBe(0);
});

test("a person's word that a mail asks for more overrules the model, until it is forgotten", () => {
  const shop = mailbox();
  const wrap = "Gift wrapping suits us.";
  shop.receive(300, (text) => [text]);
  const text = `${shop.write("delivery")} ${wrap}`;
  for (let at = 0; at < 3; at++) shop.teach(text, readingOf("delivery"));
  expect(shop.settles(text)).toBe(true);
  const id = shop.teach(text, both("delivery", null), "person");
  shop.teach(text, readingOf("delivery"));
  expect(shop.settles(text)).toBe(false);
  shop.learner.forget(id);
  for (let at = 0; at < 3; at++) shop.teach(text, readingOf("delivery"));
  expect(shop.settles(text)).toBe(true);
});

test("what is settled with more care is settled with less, by the same learner", () => {
  const shop = mailbox();
  const worn = (text) =>
    text
      .split(" ")
      .filter(() => shop.random() < 0.6)
      .join(" ");
  shop.receive(500, (text, topic, at) => (at % 6 ? [worn(text)] : [`${text} ${shop.say(ADDRESS)}`, both(topic, null)]));
  const verdicts = Array.from({ length: 400 }, () => worn(worn(shop.write()))).map((text) =>
    ["careful", "balanced", "thrifty"].map((care) => Number(shop.settles(text, care))).join(""),
  );
  expect(new Set(verdicts)).toEqual(new Set(["000", "001", "011", "111"]));
});
