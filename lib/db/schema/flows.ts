import type { Flow } from "../../flow/flow.ts";
import { integer, json, table, text, uniqueIndex } from "../columns.ts";
import type { Author } from "./system.ts";

export const flows = table("flows", {
  id: text().primaryKey(),
  name: text().notNull(),
  /** The version that new mail runs on. */
  publishedVersionId: text(),
  createdAt: integer().notNull(),
});

/** Never changed once written, so a waiting run finishes on the version it began with. */
export const flowVersions = table(
  "flow_versions",
  {
    id: text().primaryKey(),
    flowId: text().notNull(),
    number: integer().notNull(),
    definition: json<Flow>().notNull(),
    author: json<Author>().notNull(),
    createdAt: integer().notNull(),
  },
  (version) => [uniqueIndex("flow_versions_number").on(version.flowId, version.number)],
);
