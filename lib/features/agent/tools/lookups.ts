import { tool } from "ai";
import { z } from "zod";
import { keysOf, type LookupSettings, lookUp, lookup } from "#engine/steps/lookup.ts";
import { standsInMail } from "#engine/steps/value-types.ts";
import { clip, fold } from "#platform/base/text.ts";
import type { Binding } from "../session.ts";
import { threadOf } from "./mail.ts";
import { type Agent, argumentsOf, type Output, ToolFailure, type Tools, traits } from "./tool.ts";

/** A tool for each look-up step of the flow. The look-up's own port binds it to the reply address. */
export function lookupTools({ flow }: Binding): Tools {
  const steps = [...flow.steps].filter(([, { kind }]) => kind.kind === lookup.kind);
  const names = steps.map(
    ([step]) =>
      `look_up_${fold(step)
        .replace(/[^a-z\d]+/g, "_")
        .slice(0, 40)}`,
  );
  const tools: Tools = {};
  for (const [at, [, step]] of steps.entries()) {
    const settings = step.settings as LookupSettings;
    const [path, ...more] = new Set(keysOf(settings).filter((key) => !/^(sender|mailbox)\./.test(key)));
    if (more.length > 0) continue;
    const key = z.string().trim().min(1).max(200).describe(`The ${path}, exactly as the mail has it`);
    tools[names.indexOf(names[at] ?? "") === at ? `${names[at]}` : `${names[at]}_${at}`] = tool({
      description: lookup.summary(settings).en,
      ...traits({ kind: "read", outside: true }),
      inputSchema: argumentsOf(path ? { key } : {}),
      execute: (input: { key?: string }, { context }) => find(settings, input.key, context.agent),
    });
  }
  return tools;
}

async function find(settings: LookupSettings, key: string | undefined, agent: Agent): Promise<Output> {
  const mails = (await threadOf(agent)).map(({ mail }) => mail);
  if (key !== undefined && !standsInMail(mails, key))
    throw new ToolFailure("That key is not in the mail. Copy it exactly, or ask the customer for it in your reply.");
  const rows = await lookUp(settings, key, agent.context);
  if (rows.length === 0) return { text: "Nothing found for this correspondent.", trusted: true, evidence: false };
  const text = JSON.stringify(rows);
  return { text, sources: [{ title: lookup.summary(settings).en, excerpt: clip(text, 200) }] };
}
