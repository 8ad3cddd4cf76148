import { z } from "zod";
import { defineOperation, mailboxesInView, wholeList } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { RUNGS } from "#engine/steps/step.ts";
import { liveVersion } from "#features/flows/flow-drafts.ts";
import { requireFlow, requireOwnFlow } from "#features/flows/operations/access.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { demote, promote, promotionsOf } from "./promotions.ts";
import { reviewPromotions } from "./review.ts";
import { earningRules, earningRulesSchema } from "./rules.ts";
import { standingsOf } from "./standings.ts";

const route = z.object({ flowId: z.string(), step: z.string(), templateKey: z.string(), rung: z.enum(RUNGS) });

export const listEarnedSending = defineOperation({
  summary:
    "Lists the templates that wait for approval, and for each `rung` and way to them how often people approve them unedited, with the lower bound. Only a person can promote one that is `ready`.",
  scope: "read",
  assistants: true,
  route: "GET /insights/earned",
  input: z.object({}),
  async run(_input, call) {
    const { store } = call;
    const boxes = await mailboxesInView(call);
    const [mailboxIds, flowIds] = [boxes.map(({ id }) => id), boxes.flatMap(({ flowId }) => flowId ?? [])];
    const items = [];
    for (const { id, name } of await store.db.select().from(flows).where(among(flows.id, flowIds)).orderBy(flows.id))
      for (const { rungs, ...template } of await standingsOf(store, id, mailboxIds))
        items.push({ ...template, flowName: name, rungs: rungs.map(({ earned: _, ...shown }) => shown) });
    return { ...(await earningRules.get(store)), ...wholeList(items) };
  },
});

export const promoteTemplate = defineOperation({
  title: "Template promoted to automatic sending",
  summary:
    "Lets exactly this template send itself when reached with this `rung`, by this `way` or else by each that is ready. Spot checks go on. It takes a signed-in person.",
  scope: "publish",
  input: route.extend({ way: z.string().optional() }),
  audit: ({ way: _, ...input }) => input,
  async run({ way, ...input }, call) {
    const { store, actor, author } = call;
    if (actor.kind !== "person") {
      throw new SortroomError("forbidden", {
        code: "promotion-needs-person",
        message: "Only a signed-in person can let a template send itself.",
        remedy: "Do it in Sortroom, under Insights.",
      });
    }
    await requireFlow(call, input.flowId, "change");
    await reviewPromotions(store, input.flowId);
    return store.transaction(async () => {
      const mailboxIds = (await mailboxesInView(call)).map(({ id }) => id);
      const template = (await standingsOf(store, input.flowId, mailboxIds)).find(
        ({ step, templateKey }) => step === input.step && templateKey === input.templateKey,
      );
      const asked = template?.rungs.filter((one) => one.rung === input.rung && (!way || one.way === way)) ?? [];
      const ready = asked.filter(({ status }) => status === "ready");
      const version = await liveVersion(store, input.flowId);
      if (!version || asked.every(({ status }) => status === "earning")) {
        throw new SortroomError("conflict", {
          code: "not-earned",
          message: "This template has changed, or its record does not reach the threshold.",
          remedy: "Keep approving its drafts until it is offered again.",
        });
      }
      if (ready[0]) {
        const { countsFrom } = ready[0];
        const ways = ready.flatMap(({ earned }) => earned);
        await promote(store, { ...input, version: version.number, promotedBy: author, countsFrom }, ways);
      }
      return { ...input, status: "promoted" as const };
    }, input.flowId);
  },
});

export const demoteTemplate = defineOperation({
  title: "Template returned to approval",
  summary: "Makes a promoted template wait for approval again, including its replies that have not left yet.",
  // Whoever may reject a draft can demote its template anyway.
  scope: "approve",
  route: "POST /insights/earned/demote",
  input: route,
  async run(input, call) {
    await requireOwnFlow(call, input.flowId);
    const promotion = (await promotionsOf(call.store, input.flowId)).find(
      ({ step, templateKey, rung }) => step === input.step && templateKey === input.templateKey && rung === input.rung,
    );
    if (promotion) await demote(call.store, promotion, "person", call.actor);
    return { ...input, status: "waits for approval" as const };
  },
});

export const setEarningRules = defineOperation({
  title: "Rules for earned sending changed",
  summary: "Sets the threshold for promotion and the share of spot checks. Promoted templates below it are demoted.",
  scope: "admin",
  input: earningRulesSchema,
  audit: (input) => input,
  async run(rules, { store }) {
    await earningRules.set(store, rules);
    await reviewPromotions(store);
    return earningRules.get(store);
  },
});
