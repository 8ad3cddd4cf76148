import { expect, test } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { runs } from "#core/runs/schema.ts";
import { votesOn } from "#features/auto-send/evidence.ts";
import { reviewPromotions } from "#features/auto-send/review.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { correspondenceOf } from "#features/proposals/exchanges.ts";
import { PERSON } from "../support/app.ts";
import { approveAll } from "../support/customers.ts";
import { MAILS, startShop } from "./scripted-shop.ts";
import { letter, shop } from "./shop.ts";

const times = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`Mail ${at}`, text]));

test("only the agent's answer to a whole mail on one topic can become a template", async () => {
  const { app, write } = await startShop();
  await write({ ...MAILS, whole: "Please change my address." });
  await approveAll(app);
  const { exchanges } = await correspondenceOf(app.store, await mailboxById(app.store, app.mailboxId));
  expect(app.sentMail().length).toBeGreaterThanOrEqual(6);
  expect(exchanges.map(({ mail }) => mail.subject)).toEqual(["whole"]);
});

test("a template earns and uses its promotion on calm mail with one request, even where the flow heeds the mood", async () => {
  const upsetOrAsking = [
    { field: "upset", test: "yes" },
    { field: "text", test: "contains", value: "open" },
  ];
  const flow = shop({
    sort: { care: "always-ask" },
    categories: { hours: { description: "Asks when we are open", next: "mood" } },
    mood: { kind: "if", branches: [{ conditions: upsetOrAsking, match: "any", next: "hours" }] },
    hours: { kind: "reply", template: letter("We are open from 9 to 5.") },
  });
  const { app, write } = await startShop({ flow });
  await app.call("setEarningRules", { threshold: 0.8, spotChecks: 0.02 });
  await write({ ...times(11, MAILS.one), joint: MAILS.joint, rest: MAILS.rest, upset: MAILS.upset });
  await approveAll(app);
  const card = async () => (await app.call("listEarnedSending")).items.find(({ rungs }) => rungs.length > 0);
  const { rungs, ...route } = await card();
  expect(await votesOn(app.store, { ...route, ...rungs[0] }, null)).toHaveLength(11);
  await app.call("promoteTemplate", { ...route, ...rungs[0] });

  const sent = app.sentMail().length;
  for (const text of [MAILS.joint, MAILS.partial, MAILS.upset]) await write(times(2, text));
  expect(app.sentMail()).toHaveLength(sent);
  // Spot checks would hold all five once in 300 million times.
  await write(times(5, MAILS.one));
  expect(app.sentMail().length).toBeGreaterThan(sent);

  const { runId } = (await app.drafts()).find(({ automatic }) => automatic);
  const run = (await app.store.db.select().from(runs)).find(({ id }) => id === runId);
  await saveCorrection(app.store, { run, category: "hours", also: [null], author: PERSON });
  await reviewPromotions(app.store);
  expect((await card()).rungs[0].status).not.toBe("promoted");
});
