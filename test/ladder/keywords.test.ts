import { expect, test } from "vitest";
import { readingOf } from "#engine/decision/reading.ts";
import { standingOf } from "#features/learning/keyword-trust.ts";
import { learnedInMemory } from "#features/learning/port.ts";
import { fill, randomFrom } from "./shop-mail.ts";

const PLAIN =
  "{The|My|Our} {lamp|kettle|chair|mug|vase|clock} {arrived|came|was delivered} broken {yesterday|today|on Monday|last week}.";
const OTHER_SENSE = "The {link|button|page} {to|for} your {size chart|price list|newsletter|map} is broken.";
const categories = ["broken", "hours", "invoice"].map((name) => ({ name, description: "" }));

/** Every mail holds the keyword. Gives the rung that settled each. */
function mailbox() {
  const port = learnedInMemory();
  const random = randomFrom(1);
  let count = 0;
  async function receive(pattern, truth = "broken") {
    const mail = {
      subject: "",
      newText: fill(pattern, random),
      fingerprint: `${++count}`,
      replyTo: { address: `${count}@example.com` },
    };
    const question = {
      step: "sort",
      categories,
      care: "balanced",
      mails: [mail],
      keyword: { category: "broken", keyword: "broken" },
    };
    const guess = await port.guess(question, true);
    if (!guess) await port.learn(question, readingOf(truth));
    return guess?.rung ?? "model";
  }
  async function receiveMany(mails, one = () => receive(PLAIN)) {
    const rungs = [];
    for (let at = 0; at < mails; at++) rungs.push(await one(at));
    return rungs;
  }
  return { receive, receiveMany };
}

const byRule = (rungs) => rungs.filter((rung) => rung === "rule").length;

test("a keyword decides nothing on trial, then most of its mail, and is still audited", async () => {
  const { receiveMany } = mailbox();
  expect(new Set(await receiveMany(20))).toEqual(new Set(["model"]));
  const later = byRule(await receiveMany(300));
  expect(later).toBeGreaterThan(270);
  expect(later).toBeLessThan(298);
});

test.each([
  "The link to your size chart is broken.",
  "The link to your size chart is broken. What is the chest size of an M?",
  "Sorry for my broken English. When do you open?",
  "My lamp arrived broken. Also, please send an invoice.",
  "My lamp arrived broken and I want to change my address.",
  "My lamp arrived broken. This is the third time I write.",
  "I did not want a broken lamp today.",
  `My lamp arrived broken. ${"Thanks. ".repeat(400)} Close my account.`,
])("a trusted keyword does not decide a mail that says something else: %#", async (text) => {
  const { receive, receiveMany } = mailbox();
  await receiveMany(150);
  expect(await receive(text, null)).toBe("model");
});

test("mail that only happens to hold a keyword, and goes up anyway, does not cost it its trust", async () => {
  const { receive, receiveMany } = mailbox();
  await receiveMany(150);
  const rungs = await receiveMany(400, (at) => (at % 20 ? receive(PLAIN) : receive(OTHER_SENSE, null)));
  expect(byRule(rungs.filter((_, at) => at % 20 === 0))).toBe(0);
  expect(byRule(rungs)).toBeGreaterThan(330);
});

test("the checks that follow a miss are not spent on the doubtful mail that waits for the model in a backlog", async () => {
  const { receive, receiveMany } = mailbox();
  await receiveMany(150);
  while ((await receive(PLAIN, "invoice")) !== "model");
  await receiveMany(6, () => receive(OTHER_SENSE, null));
  const later = await receiveMany(40);
  expect(later.slice(0, 2)).toEqual(["model", "model"]);
  expect(byRule(later)).toBeGreaterThan(30);
});

test("one that is often wrong never decides, and the classifier takes its plain mail", async () => {
  const { receive, receiveMany } = mailbox();
  const rungs = await receiveMany(400, (at) => (at % 2 ? receive(PLAIN) : receive(OTHER_SENSE, null)));
  expect(byRule(rungs)).toBe(0);
  expect(rungs.slice(-100).filter((rung) => rung === "learned").length).toBeGreaterThan(70);
});

test("when its mail starts to belong elsewhere, audits stop it", async () => {
  const { receive, receiveMany } = mailbox();
  await receiveMany(150);
  const rungs = await receiveMany(300, () => receive(PLAIN, "invoice"));
  expect(byRule(rungs.slice(150))).toBe(0);
});

test("more care asks for a better record", () => {
  const record = (misses) => Array.from({ length: 40 }, (_, at) => at < 40 - misses);
  const standings = (misses) => ["thrifty", "balanced", "careful"].map((care) => standingOf(record(misses), care));
  expect([4, 6, 8, 9].map(standings)).toEqual([
    ["trusted", "trusted", "trusted"],
    ["trusted", "trusted", "stopped"],
    ["trusted", "stopped", "stopped"],
    ["stopped", "stopped", "stopped"],
  ]);
});
