import { RUNGS } from "#engine/steps/step.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Report } from "./report.ts";

export const CSV_TABLES = ["days", "categories"] as const;

/** Papa's own test lets through a formula that follows a space, or is typed in full-width signs. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

/** What is unknown is written as `unknown`, since a spreadsheet takes an empty cell for zero. */
export async function reportAsCsv(report: Report, table: (typeof CSV_TABLES)[number]): Promise<string> {
  const { default: Papa } = await import("papaparse");
  const rows: Record<string, unknown>[] =
    table === "days"
      ? report.periods.map(dayRow)
      : report.categories.map((one) => ({ category: one.category ?? "", ...spending(one) }));
  const fields = Object.keys(rows[0] ?? { category: "", ...spending(report.total) });
  // Without the byte order mark, Excel misreads accents. A Czech Excel splits on semicolons, so those are quoted too.
  const quotes = (value: unknown) => typeof value === "string" && /[;\t]/.test(value);
  const data = rows.map((row) => Object.values(row).map(inOneCell));
  return `\uFEFF${Papa.unparse({ fields, data }, { escapeFormulae: FORMULA, quotes })}\r\n`;
}

/** Quotes do not hold where the spreadsheet expects another separator, so no part of a text may start a formula. */
function inOneCell(value: unknown): unknown {
  return typeof value === "string" ? value.replace(/([;\t\r\n][\s"]*)(?=[=+\-@＝＋－＠])/g, "$1'") : value;
}

function dayRow(day: Report["periods"][number]) {
  const seconds = (time: number | null) => (time === null ? "" : Number((time / SECOND).toPrecision(3)));
  return {
    day: day.from,
    ...spending(day),
    ...Object.fromEntries(RUNGS.map((rung) => [`rung_${rung}`, day.rungs[rung]])),
    calls_avoided: day.avoidedCalls,
    saved_usd: dollars(day.saved),
    replies_accepted: day.sent,
    sent_automatically: day.automatic,
    bounced: day.bounced,
    reopened: day.reopened,
    approved_unedited: day.unedited,
    approved_edited: day.edited,
    rejected: day.rejected,
    first_reply_median_s: seconds(day.firstReply.median),
    first_reply_p90_s: seconds(day.firstReply.p90),
  };
}

function spending({ mails, calls, cost }: Pick<Report["total"], "mails" | "calls" | "cost">) {
  return {
    mails,
    model_calls: calls,
    cost_usd: dollars(cost),
    cost_per_mail_usd: mails === 0 ? "" : dollars(cost === null ? null : cost / mails),
  };
}

const dollars = (amount: number | null) => (amount === null ? "unknown" : amount.toFixed(9).replace(/\.?0+$/, ""));
