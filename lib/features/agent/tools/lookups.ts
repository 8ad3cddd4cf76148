import { z } from "zod";
import { keysOf, type LookupSettings, lookUp, lookup } from "#engine/steps/lookup.ts";
import { standsInMail } from "#engine/steps/value-types.ts";
import { clip, fold } from "#platform/base/text.ts";
import type { Binding } from "../session.ts";
import { threadOf } from "./mail.ts";
import { type Call, defineTool, type Output, type Tool, ToolFailure } from "./tool.ts";

/** A tool for each look-up step of the flow. The look-up's own port binds it to the reply address. */
export function lookupTools({ flow }: Binding): Tool[] {
  const steps = [...flow.steps].filter(([, { kind }]) => kind.kind === lookup.kind);
  const names = steps.map(
    ([step]) =>
      `look_up_${fold(step)
        .replace(/[^a-z\d]+/g, "_")
        .slice(0, 40)}`,
  );
  return steps.flatMap(([, step], at) => {
    const settings = step.settings as LookupSettings;
    const [key, ...more] = new Set(keysOf(settings).filter((path) => !/^(sender|mailbox)\./.test(path)));
    if (more.length > 0) return [];
    const name = names.indexOf(names[at] ?? "") === at ? `${names[at]}` : `${names[at]}_${at}`;
    const tool = { name, description: lookup.summary(settings).en, kind: "read" as const, outside: true };
    if (!key) return defineTool({ ...tool, input: {}, run: (_input, call) => find(settings, undefined, call) });
    const input = { key: z.string().trim().min(1).max(200).describe(`The ${key}, exactly as the mail has it`) };
    return defineTool({ ...tool, input, run: (given, call) => find(settings, given.key, call) });
  });
}

async function find(settings: LookupSettings, key: string | undefined, { agent }: Call): Promise<Output> {
  const mails = (await threadOf(agent)).map(({ mail }) => mail);
  if (key !== undefined && !standsInMail(mails, key))
    throw new ToolFailure("That key is not in the mail. Copy it exactly, or ask the customer for it in your reply.");
  const rows = await lookUp(settings, key, agent.context);
  if (rows.length === 0) return { text: "Nothing found for this correspondent.", trusted: true, evidence: false };
  const text = JSON.stringify(rows);
  return { text, sources: [{ title: lookup.summary(settings).en, excerpt: clip(text, 200) }] };
}
