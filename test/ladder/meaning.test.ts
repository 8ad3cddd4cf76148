import { expect, test } from "vitest";
import { readingOf } from "#engine/decision/reading.ts";
import { LIMITS } from "#features/learning/care.ts";
import { bandOf, errorAt } from "#features/learning/curves.ts";
import { encodeMail } from "#features/learning/encoding.ts";
import { Gate } from "#features/learning/gate.ts";
import { Learner } from "#features/learning/learner.ts";
import { Meanings } from "#features/learning/meanings.ts";
import { packVector, unpackVector } from "#platform/encoder/vectors.ts";
import { about, randomFrom, SHOP_TOPICS } from "./shop-mail.ts";

const WIDTH = 64;

/** Two vectors near one axis have a cosine of about 0.8, and any others of about 0. */
function near(axis, random) {
  const vector = Float32Array.from({ length: WIDTH }, (_, at) => (random() - 0.5) * 0.2 + Number(at === axis));
  return unpackVector(packVector(vector));
}

function meaningsOf(points) {
  const meanings = new Meanings(3);
  for (const point of points) meanings.add(point.id, point);
  return meanings;
}

test("meaning outvotes a wrong label, gives strange text no score, and keeps no trace of order or of the forgotten", () => {
  const random = randomFrom(1);
  const points = Array.from({ length: 90 }, (_, at) => ({
    id: `${at}`,
    vector: near(at % 3, random),
    label: at === 0 ? 1 : at % 3,
    weight: 1,
  }));
  const [meanings, asked] = [meaningsOf(points), near(0, random)];
  const [own, ...others] = meanings.of(asked).scores;
  expect(own).toBeGreaterThan(0.75);
  expect(Math.max(...others)).toBeLessThan(0.15);
  expect(Math.max(...meanings.of(near(9, random)).scores)).toBeLessThan(0.15);
  meanings.remove("0");
  expect(meanings.of(asked)).toEqual(meaningsOf(points.slice(1).reverse()).of(asked));
});

test("familiar mail is settled at a thinner margin than other mail, but never with no lead", () => {
  const [gate, random] = [new Gate(), randomFrom(1)];
  for (let at = 0; at < 600; at++) {
    const margin = at % 8 ? 0.4 + random() / 2 : random() * 0.4;
    const missed = random() < errorAt(margin, 0.4, 20);
    const result = missed ? "near" : "agreed";
    gate.record(`${at}`, {
      guessed: 0,
      answer: Number(missed),
      band: bandOf(margin),
      result,
      weight: 1,
      encoded: true,
    });
  }
  const margins = Array.from({ length: 40 }, (_, at) => at / 40);
  const thinnest = (familiar) =>
    margins.find((margin) => gate.trust({ label: 1, margin, familiar }, false, LIMITS.balanced) === "sure");
  expect(thinnest(true)).toBeLessThan(thinnest(false));
  expect(thinnest(true)).toBeGreaterThan(0.05);
});

test("a model that slips shares the blame on familiar mail, until a guess is surely wrong", () => {
  const thinnest = (slips, lastMiss, familiar = true) => {
    const [gate, random] = [new Gate(), randomFrom(1)];
    const record = (id, margin, result) => {
      const answer = Number(result !== "agreed");
      gate.record(id, { guessed: 0, answer, band: bandOf(margin), result, weight: 1, encoded: true });
    };
    for (let at = 0; at < 2000; at++) {
      const margin = random() * 0.6;
      const [slipped, missed, far] = [random() < slips, random() < errorAt(margin), random() < 0.5];
      record(`${at}`, margin, slipped && far ? "far" : slipped || missed ? "near" : "agreed");
    }
    record("last", 0, lastMiss);
    const margins = Array.from({ length: 40 }, (_, at) => (at + 0.5) / 40);
    return margins.find((margin) => gate.trust({ label: 1, margin, familiar }, false, LIMITS.careful) === "sure");
  };
  expect(thinnest(0.05, "near")).toBeLessThan(thinnest(0.05, "sure-miss"));
  expect(thinnest(0.05, "near", false)).toBe(thinnest(0.05, "sure-miss", false));
  expect(thinnest(0, "near")).toBe(thinnest(0, "sure-miss"));
});

test("a sentence or clause in new words is judged by its meaning, however clear the rest is", async () => {
  const random = randomFrom(1);
  const learner = new Learner(SHOP_TOPICS.map((name) => ({ name, description: "" })));
  for (let at = 0; at < 300; at++) {
    const axis = at % SHOP_TOPICS.length;
    const [text, reading] = [about(SHOP_TOPICS[axis], random), readingOf(SHOP_TOPICS[axis])];
    learner.teach({ id: `${at}`, sender: `${at}`, text, reading, teacher: "model", vector: near(axis, random) });
  }
  const refund = SHOP_TOPICS.indexOf("refund");
  const request = about("refund", random).replace(/[.?]$/, "");
  for (const text of [`${request}. Kindly reimburse everything.`, `${request}, and please reimburse everything.`]) {
    const goesUpIfItMeans = async (axis) => {
      const encode = async (texts) => texts.map((one) => near(one.includes(request) ? refund : axis, random));
      const encoded = await encodeMail({ encode }, learner.saidIn(text), learner.partsOf(text));
      return learner.predict("", text, { encoded }).verdict === "unsure";
    };
    expect(learner.predict("", text).verdict).toBe("thin");
    expect(await goesUpIfItMeans(refund)).toBe(false);
    expect(await goesUpIfItMeans(SHOP_TOPICS.indexOf("invoice"))).toBe(true);
    expect(await goesUpIfItMeans(WIDTH - 1)).toBe(true);
  }
});
