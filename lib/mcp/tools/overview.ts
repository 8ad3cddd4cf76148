import { skill } from "../instructions.ts";
import { defineTool } from "./tool.ts";

export const agentOnboarding = defineTool({
  name: "agent_onboarding",
  description: "Returns a short skill to keep: how to work in Sortroom. Call it once.",
  scope: "read",
  input: {},
  run: async (_input, { url }) => skill(url),
});
