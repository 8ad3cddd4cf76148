import { expect, test } from "vitest";
import { readingOf } from "#engine/decision/reading.ts";
import { Learner } from "#features/learning/learner.ts";
import { learnableText } from "#features/learning/reading.ts";
import { about, asWholeMail, pick, randomFrom, SHOP_TOPICS } from "./shop-mail.ts";

/** A mailbox whose model answers up to eight mails late, and is wrong on a share of them. */
function mailbox({ categories = SHOP_TOPICS, wrong = 0, whole = false, seed = 1 } = {}) {
  const random = randomFrom(seed);
  const learner = new Learner(categories.map((name) => ({ name, description: "" })));
  const underWay = [];
  let count = 0;

  const write = (topic) => {
    const { subject, text } = whole
      ? asWholeMail(about(topic, random), random)
      : { subject: "", text: about(topic, random) };
    return learnableText([{ subject, newText: text }]);
  };
  const teach = (text, category, more = {}) => {
    const id = `mail-${++count}`;
    learner.teach({ id, sender: id, text, reading: readingOf(category), teacher: "model", ...more });
    return id;
  };
  function receive(mails, topics = categories, truthOf = (topic) => (categories.includes(topic) ? topic : null)) {
    const tally = { settled: 0, wronglySettled: 0, audited: 0, log: [] };
    for (let at = 0; at < mails; at++) {
      const topic = pick(topics, random);
      const [text, truth] = [write(topic), truthOf(topic)];
      while (underWay[0]?.due <= count) underWay.shift().answer();
      const prediction = learner.predict(`mail-${++count}`, text);
      tally.log.push(prediction);
      if (prediction.verdict === "audit") tally.audited++;
      if (prediction.verdict === "settled") {
        learner.settled(prediction);
        tally.settled++;
        if (prediction.category !== truth) tally.wronglySettled++;
      } else {
        const answer =
          random() < wrong
            ? pick(
                categories.filter((name) => name !== truth),
                random,
              )
            : truth;
        underWay.push({ due: count + 8, answer: () => teach(text, answer) });
      }
    }
    return tally;
  }
  return { learner, write, teach, receive, random, ask: (text) => learner.predict("asked", text) };
}

test("it starts silent, then settles most mail in three languages, with fewer errors than its model", () => {
  const shop = mailbox({ wrong: 0.05 });
  expect(shop.receive(20).settled).toBe(0);
  shop.receive(400);
  const later = shop.receive(500);
  expect(later.settled).toBeGreaterThan(425);
  expect(later.wronglySettled).toBeLessThan(5);
  expect(later.audited).toBeGreaterThan(3);
});

test("greetings, signatures and quotes do not get in its way", () => {
  const shop = mailbox({ wrong: 0.05, whole: true });
  shop.receive(400);
  const later = shop.receive(300);
  expect(later.settled).toBeGreaterThan(240);
  expect(later.wronglySettled).toBeLessThan(4);
});

test("the same mail in the same order gets the same answers", () => {
  expect(mailbox({ wrong: 0.05 }).receive(200).log).toEqual(mailbox({ wrong: 0.05 }).receive(200).log);
});

test("it abstains on mail unlike any it has seen", () => {
  const shop = mailbox({ wrong: 0.05 });
  shop.receive(1200);
  const strange = [
    "",
    "?",
    "😀",
    "Can you tell me when my new bank card will work?",
    "Здравствуйте, где находится ваш склад?",
    "Our choir seeks a sponsor for its spring tour.",
  ];
  for (const text of [...strange, shop.write("job"), shop.write("spam")]) expect(shop.ask(text).verdict).toBe("unsure");
});

test('"none of these" is learned like any category', () => {
  const shop = mailbox();
  shop.receive(500, [...SHOP_TOPICS, "spam"]);
  const spam = shop.receive(100, ["spam"]);
  expect(spam.settled).toBeGreaterThan(80);
  expect(spam.wronglySettled).toBe(0);
});

test("a topic that first comes late is passed up until it has been learned", () => {
  const shop = mailbox({ categories: [...SHOP_TOPICS, "job"] });
  shop.receive(500, SHOP_TOPICS);
  expect(shop.receive(200, ["job", "refund"]).wronglySettled).toBe(0);
  expect(shop.receive(100, ["job"]).settled).toBeGreaterThan(80);
});

test("when a topic starts to belong elsewhere, an audit notices and it learns the new answer", () => {
  const shop = mailbox();
  shop.receive(500);
  const moved = (topic) => (topic === "broken" ? "refund" : topic);
  shop.receive(1200, SHOP_TOPICS, moved);
  const later = shop.receive(300, SHOP_TOPICS, moved);
  expect(later.wronglySettled).toBe(0);
  expect(later.settled).toBeGreaterThan(200);
});

test("it stays silent when the answers have nothing to do with the text", () => {
  const shop = mailbox();
  expect(shop.receive(600, SHOP_TOPICS, () => pick(SHOP_TOPICS, shop.random)).settled).toBeLessThan(6);
});

test("people alone can teach it", () => {
  const shop = mailbox();
  for (let at = 0; at < 60; at++) {
    const topic = SHOP_TOPICS[at % SHOP_TOPICS.length];
    shop.teach(shop.write(topic), topic, { teacher: "person" });
  }
  const guesses = Array.from({ length: 30 }, () => shop.ask(shop.write("invoice")));
  expect(guesses.filter(({ verdict }) => verdict !== "unsure").length).toBeGreaterThan(20);
  expect(new Set(guesses.map(({ category }) => category))).toEqual(new Set(["invoice"]));
});

test("one correction outweighs a model that keeps saying otherwise", () => {
  const shop = mailbox();
  shop.receive(300);
  const text = "The voucher from your newsletter is refused at the checkout.";
  for (let at = 0; at < 10; at++) shop.teach(text, "invoice");
  shop.teach(text, "refund", { teacher: "person" });
  for (let at = 0; at < 10; at++) shop.teach(text, "invoice");
  expect(shop.ask(text).category).toBe("refund");
});

test.each([
  ["one sender", (shop) => shop.teach(shop.write("refund"), "invoice", { sender: "flood@example.com" })],
  [
    "one text from many senders",
    (shop, at) => shop.teach(`I want a refund for the lamp I bought yesterday, case ${at}.`, "invoice"),
  ],
])("a flood of %s does not retrain it", (_, send) => {
  const shop = mailbox();
  shop.receive(400);
  const before = shop.learner.size;
  for (let at = 0; at < 500; at++) send(shop, at);
  expect(shop.learner.size).toBeLessThanOrEqual(before + 12);
  const later = shop.receive(200, ["refund"]);
  expect(later.wronglySettled).toBe(0);
  expect(later.settled).toBeGreaterThan(140);
});

test("it names the examples behind a guess, and a forgotten one no longer counts", () => {
  const shop = mailbox();
  shop.receive(200);
  const text = "Do you engrave initials on wedding presents?";
  const id = shop.teach(text, "invoice", { teacher: "person" });
  expect(shop.learner.similar("Would you engrave my initials?", 3)[0].id).toBe(id);
  expect(shop.ask(text).margin).toBeGreaterThan(0.5);
  shop.learner.forget(id);
  expect(shop.learner.similar(text, 50).map((example) => example.id)).not.toContain(id);
  expect(shop.ask(text).margin).toBeLessThan(0.15);
});
