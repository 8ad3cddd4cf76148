import { type ErrorKind, SortroomError } from "#platform/base/errors.ts";

type Values = Record<string, string | number>;

const PROBLEMS = {
  "table-encoding": ({ encoding }) => [
    "invalid",
    `The file is not text in ${encoding}.`,
    "Choose the encoding that makes the preview read right. Czech Excel usually saves windows-1250.",
  ],
  "table-not-a-table": () => [
    "invalid",
    "This is not a table that Sortroom can read: it may be a web page, an old .xls file, damaged, or locked with a password.",
    "Save it as CSV or .xlsx, or use the address that downloads the file itself.",
  ],
  "table-too-large": ({ limit }) => [
    "limit",
    `The table is over the limit of ${limit}.`,
    "Leave out old rows or unused columns.",
  ],
  "table-empty": () => [
    "invalid",
    "The table has no rows below its header.",
    "Check that it is the right file and sheet.",
  ],
  "table-no-header": () => [
    "invalid",
    "No row of the table looks like the columns' names.",
    "Add a header row, or say which row it is.",
  ],
  "table-quotes": ({ row }) => [
    "invalid",
    `Row ${row} has a quotation mark that is not closed properly.`,
    "Correct it, or save the file again from your spreadsheet.",
  ],
  "table-row-too-wide": ({ row, cells, columns }) => [
    "invalid",
    `Row ${row} has ${cells} cells, but the header names ${columns} columns.`,
    "Put quotation marks around values that hold the separator, or name every column.",
  ],
  "table-no-sheet": ({ sheet, sheets }) => ["invalid", `The file has no sheet "${sheet}".`, `Pick one of: ${sheets}.`],
  "table-no-column": ({ table, column }) => [
    "invalid",
    `The table "${table}" has no column "${column}".`,
    "Put the column back, or pick another.",
  ],
  "table-no-addresses": ({ column }) => [
    "invalid",
    `The column "${column}" holds no e-mail address.`,
    "Pick the column with the customers' addresses.",
  ],
  "table-name-taken": ({ table }) => [
    "conflict",
    `There already is a table named "${table}".`,
    "Choose another name, or replace that table's rows.",
  ],
  "table-changed": () => ["conflict", "The table was changed or deleted meanwhile.", "Look at it, and try again."],
  "table-address-lost": () => [
    "invalid",
    "The table's web address was stored under another SORTROOM_SECRET.",
    "Enter the address again.",
  ],
  "no-such-table": ({ table }) => ["missing", `There is no table named "${table}".`, "Upload it under Tables."],
  "table-needs-key": ({ table }) => [
    "invalid",
    `The table "${table}" is public, so it has no row that is the sender's own.`,
    "Choose a column and the value to find in it.",
  ],
  "too-many-rows": ({ limit }) => [
    "limit",
    `More than ${limit} rows match.`,
    "Look up by a column that tells them apart.",
  ],
  "answer-names-nobody": ({ host, field }) => [
    "invalid",
    `The answer from ${host} has no field "${field}", so it is not known whose it is.`,
    "In the look-up, name the field with the customer's address, or declare the answer public.",
  ],
} satisfies Record<string, (values: Values) => [kind: ErrorKind, message: string, remedy: string]>;

export type TableProblemCode = keyof typeof PROBLEMS;

export function tableError(code: TableProblemCode, values: Values = {}): SortroomError {
  const [kind, message, remedy] = PROBLEMS[code](values);
  return new SortroomError(kind, {
    code,
    message,
    remedy,
    values,
    ...(code === "table-name-taken" && { field: "name" }),
  });
}
