import { expect, test } from "vitest";
import { topicsIn } from "#features/topics/topics.ts";
import { exchangesOn, SHOP } from "./history.ts";

const found = (exchanges, options) =>
  topicsIn(
    exchanges.map((exchange) => {
      const { name, address } = exchange.one;
      return { ...exchange, mail: { replyTo: { name, address }, subject: "A question", newText: exchange.text } };
    }),
    options,
  );
const labelsOf = (topics) =>
  topics.map(({ exchanges }) => [...new Set(exchanges.map(({ topic }) => topic))].join("+")).sort();
const about = (topics, label) => topics.find(({ exchanges }) => exchanges[0].topic === label);

const CZECH_HOURS = [
  ["Kdy máte otevřeno?", "Jaká je otevírací doba?", "Máte otevřeno v sobotu?"],
  ["Otevřeno máme ve všední dny od devíti do pěti."],
];

test("each topic appears once, however its answer is worded, and only general answers become templates", async () => {
  const topics = await found(exchangesOn(SHOP, 30));
  expect(labelsOf(topics)).toEqual(["cancel", "hours", "parcel", "returns"]);
  expect(topics.map(({ exchanges }) => exchanges.length)).toEqual([30, 30, 30, 30]);
  expect(about(topics, "hours")).toMatchObject({ route: "template", template: expect.stringContaining("weekdays") });
  expect(about(topics, "parcel")).toMatchObject({
    route: "look-up",
    template: null,
    name: expect.stringMatching(/^\p{Lu}.* parcel/u),
  });
  expect(about(topics, "cancel")).toMatchObject({ route: "person", reason: "action", template: null });
});

test("one holding reply to all sorts of questions makes no topic of them", async () => {
  const odd =
    "Do you sell whisks|Who designed the logo|Is matcha vegan|Any jobs going|Can dogs come in|What grows in Assam|Got a wholesale list|Does clay crack|Why so pricey|May schools visit|Where did Alena train|Which kettle boils fastest";
  const holding = [odd.split("|").map((text) => `${text}?`), ["A colleague will look into this and get back to you."]];
  expect(labelsOf(await found([...exchangesOn(SHOP, 30), ...exchangesOn({ holding }, 12, 120)]))).not.toContain(
    "holding",
  );
});

test("the same question is a topic for the agent when its answers have nothing in common", async () => {
  const tips =
    "Sencha suits mornings.|Oolong, surely.|Try a smoky lapsang.|Rooibos lacks caffeine.|White peony tastes mild.|Everyone loves jasmine.|Assam takes milk.|Chai warms nicely.|Matcha, whisked well.|Start with Darjeeling.";
  const advice = [["Which tea do you recommend?"], tips.split("|")];
  const topics = await found([...exchangesOn(SHOP, 30), ...exchangesOn({ advice }, 10, 120)]);
  expect(about(topics, "advice")).toMatchObject({ route: "agent", reason: "varied", template: null });
});

test("with an encoder, another language joins its topic as a translation; if the encoder fails, words still group", async () => {
  const exchanges = [...exchangesOn(SHOP, 30), ...exchangesOn({ hours: CZECH_HOURS }, 12, 120)];
  const meanings = [/open|weekdays|otev/i, /return|refund/i, /parcel|order|way|courier/i, /subscription|cancel|done/i];
  const encode = async (texts) =>
    texts.map((text) => Float32Array.from(meanings, (_, at) => +(at === meanings.findIndex((one) => one.test(text)))));
  const topics = await found(exchanges, { encode });
  expect(labelsOf(topics)).toEqual(["cancel", "hours", "parcel", "returns"]);
  expect(about(topics, "hours")).toMatchObject({
    language: "en",
    translations: { cs: expect.stringContaining(CZECH_HOURS[1][0]) },
  });
  expect(await found(exchanges, { encode: () => Promise.reject(new Error("No memory")) })).toHaveLength(5);
});

test("the newest fifth that is held back shapes no template", async () => {
  const newest = exchangesOn(
    { hours: [["When are you open?"], ["We are open on weekdays from 9 to 5, all year."]] },
    5,
    200,
  );
  const older = exchangesOn(
    {
      hours: [
        ["When are you open?"],
        [...SHOP.hours[1], "Come on weekdays, 9 to 5.", "Try weekdays, 9 to 5.", "On weekdays, from 9 to 5."],
      ],
      returns: SHOP.returns,
    },
    20,
  );
  const topic = about(await found([...newest, ...older], { holdBack: true }), "hours");
  expect(topic.heldBack.map(({ reply }) => reply)).toEqual(newest.map(({ reply }) => reply));
  expect(topic.template).not.toContain("all year");
});
