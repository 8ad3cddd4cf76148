import { tool } from "ai";
import { z } from "zod";
import { keptForPeople } from "#engine/flow/branches.ts";
import { givenKeys } from "#engine/steps/ownership.ts";
import { standsInMail } from "#engine/steps/value-types.ts";
import { clip, fold } from "#platform/base/text.ts";
import type { Binding } from "../session.ts";
import { threadOf } from "./mail.ts";
import { type Agent, argumentsOf, type Output, ToolFailure, type Tools, traits } from "./tool.ts";

/** A tool for each look-up step that is not kept for people. The look-up's own port binds it to the reply address. */
export function lookupTools({ flow }: Binding): Tools {
  const kept = keptForPeople(flow);
  const steps = [...flow.steps].flatMap(([step, { kind, settings }]) =>
    kind.search && !kept.has(step) ? { step, title: kind.summary(settings).en, ...kind.search(settings) } : [],
  );
  const names = steps.map(
    ({ step }) =>
      `look_up_${fold(step)
        .replace(/[^a-z\d]+/g, "_")
        .slice(0, 40)}`,
  );
  const tools: Tools = {};
  for (const [at, { title, keys, rows }] of steps.entries()) {
    const [path, ...more] = new Set(givenKeys(keys));
    if (more.length > 0) continue;
    const key = z.string().trim().min(1).max(200).describe(`The ${path}, exactly as the mail has it`);
    tools[names.indexOf(names[at] ?? "") === at ? `${names[at]}` : `${names[at]}_${at}`] = tool({
      description: title,
      ...traits({ kind: "read", outside: true }),
      inputSchema: argumentsOf(path ? { key } : {}),
      async execute(input: { key?: string }, { context: { agent } }) {
        if (input.key !== undefined) await requireInMail(agent, input.key);
        return outputOf(title, await rows(input.key, agent.context));
      },
    });
  }
  return tools;
}

/** A model may choose a key only by pointing at it in the conversation. */
export async function requireInMail(agent: Agent, key: string): Promise<void> {
  const mails = (await threadOf(agent)).map(({ mail }) => mail);
  if (!standsInMail(mails, key))
    throw new ToolFailure("That key is not in the mail. Copy it exactly, or ask the customer for it in your reply.");
}

function outputOf(title: string, rows: unknown[]): Output {
  if (rows.length === 0) return { text: "Nothing found for this correspondent.", trusted: true, evidence: false };
  const text = JSON.stringify(rows);
  return { text, sources: [{ title, excerpt: clip(text, 200) }] };
}
