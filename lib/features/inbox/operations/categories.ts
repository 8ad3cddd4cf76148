import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { defineOperation, visibleTo } from "#core/operations/operation.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import { categoriesOf } from "#engine/flow/graph.ts";

export const listCategories = defineOperation({
  summary: "The categories that the mailboxes' published flows sort into.",
  scope: "read",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const used = await store.db
      .selectDistinct({ flowId: mailboxes.flowId })
      .from(mailboxes)
      .where(visibleTo(actor, mailboxes.id));
    const versions = await Promise.all(used.map(({ flowId }) => publishedVersion(store, flowId)));
    const steps = versions.flatMap((version) => [...(version?.flow.steps.values() ?? [])]);
    return [...new Set(steps.flatMap(categoriesOf))];
  },
});
