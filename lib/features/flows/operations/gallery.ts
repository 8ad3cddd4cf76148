import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { BRANCHES, readyBranch } from "../starters.ts";

export const listBranches = defineOperation({
  summary: "Lists the ready-made branches that can be put into a flow.",
  scope: "read",
  input: z.object({ language: z.enum(LOCALES).default("en") }),
  run: async ({ language }) => ({ items: BRANCHES.map((id) => ({ id, definition: readyBranch(id, language) })) }),
});
