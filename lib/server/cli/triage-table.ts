import { styleText } from "node:util";
import { type DecidedRequest, ROUTES, type Route } from "#engine/decision/decide.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import { RUNGS } from "#engine/steps/step.ts";
import type { triageOutcome } from "#engine/steps/triage.ts";
import { clip } from "#platform/base/text.ts";
import { printable } from "./terminal.ts";

/** One line of `triage --json`. */
export type Verdict =
  | { source: string; error: string }
  | (Pick<DryRun, "category" | "rung" | "outcome"> &
      ReturnType<typeof triageOutcome> & {
        source: string;
        subject: string;
        text: string;
        attachments: string[];
        automated: boolean;
        replyTo: string | null;
        route: Route;
        /** Why it takes that route. */
        why: string | null;
        requests: readonly { category: string | null; quote: string | null; status: DecidedRequest["status"] }[];
        draft: { to: string; subject: string; text: string } | null;
        /** Why it needs a person, or why an automatic reply would wait for approval. */
        reason: string | null;
      });

const COLOURS = { draft: "cyan", send: "green", person: "yellow", done: "gray" } as const;
const SOURCE_WIDTH = 22;
const CATEGORY_WIDTH = 16;

/** Rows are printed as they come, so the widths are fixed. The subject is last: its letters may be of any width. */
export function verdictTable(columns = 120) {
  const counts = new Map<string, number>();
  const reasons = new Map<string, number>();
  const add = (tally: Map<string, number>, name: string) => tally.set(name, (tally.get(name) ?? 0) + 1);
  const listed = (names: readonly string[]) =>
    names.flatMap((name) => (counts.has(name) ? `${counts.get(name)} ${name.split(" ").at(-1)}` : [])).join(", ");

  const line = (source: string, category: string, rung: string, outcome: string, subject: string) =>
    [
      sourceCell(source),
      clip(printable(category), CATEGORY_WIDTH).padEnd(CATEGORY_WIDTH),
      rung.padEnd(7),
      outcome,
      clip(printable(subject), Math.max(20, columns - SOURCE_WIDTH - CATEGORY_WIDTH - 22)),
    ].join("  ");

  return {
    row(verdict: Verdict): string {
      const heading =
        counts.size > 0 ? "" : `${styleText("bold", line("SOURCE", "CATEGORY", "BY", "OUTCOME", "SUBJECT"))}\n`;
      add(counts, "mails");
      if ("error" in verdict) {
        add(counts, "unreadable");
        return `${heading}${sourceCell(verdict.source)}  ${styleText("red", printable(verdict.error))}`;
      }
      const { source, category, automated, rung, route, outcome, subject, reason } = verdict;
      add(counts, outcome);
      add(counts, `rung ${rung}`);
      add(counts, `route ${route}`);
      if (reason) add(reasons, reason);
      const shownOutcome = styleText(COLOURS[outcome], outcome.padEnd(7));
      return heading + line(source, category ?? (automated ? "(automated)" : "-"), rung, shownOutcome, subject);
    },

    summary(): string {
      const total = counts.get("mails");
      if (!total) return "No mail was found. Give .eml files, mbox files or folders that hold them.";
      const commonest = [...reasons].sort(([, one], [, other]) => other - one).slice(0, 5);
      return [
        `\n${total} ${total === 1 ? "mail" : "mails"}. Nothing was sent.`,
        `Outcomes: ${listed([...Object.keys(COLOURS), "unreadable"])}`,
        `Routes:   ${listed(ROUTES.map((route) => `route ${route}`)) || "none"}`,
        `By:       ${listed(RUNGS.map((rung) => `rung ${rung}`)) || "none"}`,
        ...commonest.map(([reason, count]) => `Waiting:  ${count} × ${printable(reason)}`),
      ].join("\n");
    },
  };
}

/** Keeps the end of a path, which is what tells one mail from the next. */
function sourceCell(source: string): string {
  const text = printable(source);
  return text.length > SOURCE_WIDTH ? `…${text.slice(1 - SOURCE_WIDTH).toWellFormed()}` : text.padEnd(SOURCE_WIDTH);
}
