import { readFile } from "node:fs/promises";
import { checkFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { invalid, messageOf } from "#platform/base/errors.ts";

export async function readFlowFile(path: string, how?: { toRun: boolean }) {
  const bytes = await readFile(path).catch((error) => {
    throw invalid(
      "unreadable-flow",
      `The flow ${path} cannot be read (${messageOf(error)}).`,
      "Give --flow the path of a flow file.",
    );
  });
  return readFlow(bytes, how);
}

/** What Publish would have shown to somebody in the browser. */
export function warningsAbout(flow: Flow, published?: { number: number; held: number; runs: number; drafts: number }) {
  const warnings = checkFlow(flow).problems.map(({ message, remedy }) => `${message} ${remedy}`);
  if (!published || published.runs + published.drafts === 0) return warnings;
  const { number, held, runs, drafts } = published;
  const holding = held > 0 ? ` It is a rollback, so replies that were about to leave now wait: ${held}.` : "";
  const left = `Published as version ${number}. Runs on older versions: ${runs}; their unsent drafts: ${drafts}.`;
  return [...warnings, `${left}${holding} To run them on this version, open the flow and choose "Run them again".`];
}
