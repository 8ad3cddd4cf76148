import { expect, test } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { classify } from "#engine/steps/classify.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { POSITIONS, positionOf } from "#features/replay/care-positions.ts";
import { PERSON } from "../support/app.ts";
import { edited, saveDraft } from "../support/flow-edits.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { startShop } from "./scripted-shop.ts";
import { shop } from "./shop.ts";

const ASKS = {
  hours: "What are your opening hours on DAY?",
  status: "Where is my order 2026001 of DAY?",
  thanks: "Thanks for DAY, all is well.",
};
const DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
const topicOf = (at) => Object.keys(ASKS)[at % 3];
const plain = (at) => ({
  subject: "",
  from: `c${at}@example.com`,
  text: ASKS[topicOf(at)].replace("DAY", DAYS[at % 7]),
});

test("less care saves calls, and what it would have missed is told apart and counted", async () => {
  // Only the model could tell that the last plain mails meant more, or something else.
  const truths = {
    299: { requests: [{ category: "thanks" }, { category: "hours" }] },
    302: { requests: [{ category: "legal" }] },
    305: { requests: [{ category: "thanks" }], upset: true },
  };
  const mails = [];
  for (let at = 0; at < 310; at++) {
    const mail = await parseMail(mailFrom(plain(at)), { ours: [OUR_ADDRESS], receivedAt: 0 });
    const reading = truths[at] ?? { requests: [{ category: topicOf(at) }] };
    const checked = at !== 308;
    // The fingerprint decides which mails are audited.
    mails.push({ id: at, mail: { ...mail, fingerprint: `mail ${at}` }, reading, answer: reading, checked });
  }
  const { kind: _, ...settings } = shop().steps.sort;
  const position = (care, learning = true) =>
    positionOf(care, classify.settings.parse(settings), mails, { step: "sort", learning });
  const [thrifty, balanced, careful, strictest] = await Promise.all(POSITIONS.map((care) => position(care)));

  expect(strictest).toMatchObject({ calls: 310, wrong: 0, halfAnswered: 0, unchecked: 0 });
  expect(thrifty.calls).toBeLessThan(200);
  expect([thrifty.calls <= balanced.calls, balanced.calls <= careful.calls]).toEqual([true, true]);
  expect(thrifty).toMatchObject({
    ...{ wrong: 1, halfAnswered: 2, unchecked: 1 },
    examples: [
      { messageId: 305, fault: "upset" },
      { messageId: 302, fault: "wrong", got: ["thanks"], asks: ["legal"] },
      { messageId: 299, fault: "more", got: ["thanks"], asks: ["thanks", "hours"] },
    ],
  });
  expect((await position("thrifty", false)).calls).toBe(103);
});

test("the comparison asks no model and not the learner that knows the mail, and a person's word outranks the model's", async () => {
  const flow = shop({ sort: { care: "always-ask" } });
  const { app, model } = await startShop({ flow });
  const compare = () => app.call("compareCare", { id: app.flowId, step: "sort" });
  expect(await compare()).toMatchObject({ mails: 0, checked: 0 });

  await app.receive([0, 1, 2, 3, 4, 5].map(plain));
  await app.settle();
  const [run] = (await app.store.db.select().from(runs)).filter(({ category }) => category === "thanks");
  await saveCorrection(app.store, { run, category: "legal", author: PERSON });
  const examples = [{ rung: "model", got: ["thanks"], asks: ["legal"], mail: { id: run.messageId } }];
  expect(await compare()).toMatchObject({
    checked: 6,
    positions: POSITIONS.map((care) => ({ care, calls: 6, wrong: 1, examples })),
  });
  expect(model.requests).toHaveLength(6);

  await saveDraft(
    app,
    edited(flow, ({ sort }) => (sort.categories.legal.description = "Lawyers")),
  );
  expect(await compare()).toMatchObject({ checked: 0 });
  await expect(app.call("compareCare", { id: app.flowId, step: "hours" })).rejects.toThrow("no Sort step");
});
