import { flows } from "#core/runs/schema.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { belongsTo, integer, json, primaryKey, table } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";
/** `kept` marks an assistant's change that a person has reviewed and kept. */
export type DraftEditor = Author & { kept?: true };

/** The draft is the highest revision. Earlier ones are kept as the common ground on which edits are merged. */
export const flowDrafts = table(
  "flow_drafts",
  {
    flowId: belongsTo(() => flows).notNull(),
    revision: integer().notNull(),
    author: json<Author>().notNull(),
    savedAt: integer().notNull(),
    /** For each step that differs from the published version, and `NAME_AND_START`, who changed it; the latest last. */
    editors: json<Record<string, DraftEditor[]>>().notNull(),
    definition: json<Flow>().notNull(),
  },
  (draft) => [primaryKey({ columns: [draft.flowId, draft.revision] })],
);

export type FlowDraft = typeof flowDrafts.$inferSelect;
