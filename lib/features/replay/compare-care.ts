import { and } from "drizzle-orm";
import pLimit from "p-limit";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { classify } from "#engine/steps/classify.ts";
import { standInMailbox } from "#features/evals/runs.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { flowId, mailboxesFor, requireFlow } from "#features/flows/operations/access.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { learningIsOn } from "#features/learning/port.ts";
import { invalid } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { perWorker } from "#platform/db/store.ts";
import { POSITIONS, positionOf } from "./care-positions.ts";
import { correctionsOf } from "./replay-records.ts";
import { sortedMailOf } from "./sorted-mail.ts";

export const compareCare = defineOperation({
  summary:
    "Estimates what each position of a Sort step's `care` would have done to the newest 2,000 mails that it sorted: model calls, cost, and mail sorted wrongly or half answered. It calls no model, and may take several seconds.",
  scope: "design",
  route: "GET /flows/:id/care",
  inWorker: true,
  input: z.object({ ...flowId, step: z.string().max(200).describe("A Sort step of the draft") }),
  async run({ id, step: name }, call) {
    const { store, actor } = call;
    await requireFlow(call, id, "change");
    const boxes = await mailboxesFor(call, id);
    const flow = compileFlow((await currentDraft(store, id)).definition);
    const step = flow.steps.get(name);
    if (!step?.kind.sorts) throw noSortStep(name);
    const settings = classify.settings.parse(step.settings);
    const place = {
      step: name,
      mailbox: mailboxFacts(boxes[0] ?? standInMailbox()),
      learning: learningIsOn(store.config.env),
    };

    const { mails, paid, positions } = await queueOf(store)(async () => {
      const mailboxIds = boxes.map((mailbox) => mailbox.id);
      const sorted = await sortedMailOf(store, step, mailboxIds, await correctionsOf(store, id, flow));
      const positions = [];
      for (const care of POSITIONS) positions.push(await positionOf(care, settings, sorted.mails, place));
      return { ...sorted, positions };
    });

    const ids = positions.flatMap(({ examples }) => examples.map(({ messageId }) => messageId));
    const shown = await store.db
      .select({ id: messages.id, subject: messages.subject })
      .from(messages)
      .where(and(among(messages.id, ids), shownTo(actor, messages.address)));
    const { calls, cost } = paid.reduce(addUsage, NO_USAGE);
    return {
      categories: settings.categories,
      mails: mails.length,
      /** Those that a person or the model has read. Only they can show a fault. */
      checked: mails.filter(({ checked }) => checked).length,
      positions: positions.map(({ examples, ...position }) => ({
        ...position,
        /** At the average price of the calls on record. Null when that is unknown. */
        cost: calls === 0 || cost === null ? null : (cost / calls) * position.calls,
        examples: examples.flatMap(({ messageId, ...slip }) => {
          const mail = shown.find((one) => one.id === messageId);
          return mail ? { ...slip, mail } : [];
        }),
      })),
    };
  },
});

/** One at a time, since each holds its mail and a learner in memory. */
const queueOf = perWorker(() => pLimit(1));

function noSortStep(step: string) {
  return invalid("no-sort-step", `The draft has no Sort step "${step}".`, "Name one of its Sort steps.", {
    values: { step },
  });
}
