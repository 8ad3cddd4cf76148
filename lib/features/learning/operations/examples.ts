import { z } from "zod";
import { sees } from "#core/operations/actor.ts";
import { byId, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { clip } from "#platform/base/text.ts";
import { deleteExamples, examplesById } from "../examples.ts";
import { learnersOf } from "../learners.ts";
import { learnableText } from "../reading.ts";
import { findSorting, sortingOfRun } from "./sorting.ts";

/** More than are shown, since some may be in mailboxes that the person cannot see. */
const CANDIDATES = 100;

export const similarMails = defineOperation({
  summary: "Lists the examples most like a mail among those that the step has learned from, closest first.",
  scope: "read",
  route: "GET /runs/:id/similar",
  inWorker: true,
  input: sortingOfRun.extend({ limit: z.coerce.number().int().min(1).max(50).default(5) }),
  async run({ limit, ...which }, call) {
    const { store, actor } = call;
    const { run, question } = await findSorting(which, call);
    const learner = await learnersOf(store).get({ flowId: run.flowId, ...question }, { live: false });
    const similar = learner?.similar(learnableText(question.mails), CANDIDATES) ?? [];
    const similarities = new Map(similar.map(({ id, similarity }) => [id, similarity]));
    const items = (await examplesById(store, [...similarities.keys()]))
      .filter(({ messageId, mailboxId }) => messageId !== run.messageId && sees(actor, mailboxId))
      .map(({ id, conversationId, category, teacher, text, createdAt }) => ({
        ...{ id, conversationId, category, teacher, createdAt },
        text: clip(text, 400),
        similarity: similarities.get(id) ?? 0,
      }))
      .sort((one, other) => other.similarity - one.similarity)
      .slice(0, limit);
    return { categories: question.categories.map(({ name }) => name), items };
  },
});

export const forgetExample = defineOperation({
  title: "Learned example forgotten",
  summary: "Makes a step forget one example. The mail itself stays.",
  scope: "approve",
  route: "DELETE /examples/:id",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, { store, actor }) {
    const [example] = await examplesById(store, [id]);
    await deleteExamples(store, [requireVisible(actor, example, "example").id]);
    return { id };
  },
});
