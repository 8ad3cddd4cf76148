import { comparableAddress } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { leavesOf } from "#platform/base/json.ts";
import { comparable } from "./keys.ts";
import type { Row } from "./ports.ts";
import type { Variable } from "./step.ts";
import { type Known, readVariable, variablesOf } from "./variables.ts";

// Anyone can write another customer's order number. A request that changes something goes by itself only on values
// that a look-up has tied to the address that replies go to.

/** A look-up's keys, less the sender and the mailbox, which always come from the run. */
export function givenKeys(keys: string[]): string[] {
  return keys.filter((path) => !/^(?:sender|mailbox)\./.test(path));
}

/** Whether the rows are the sender's own, and if so, which of the look-up's keys they bear out. */
export function ownershipOf(rows: Row[], keys: string[], known: Known): Pick<Variable, "unowned" | "confirms"> {
  const textsOf = (row: Row) => leavesOf(row).map(([, value]) => String(value));
  const own = comparableAddress(known.mail.replyTo?.address ?? "");
  const names = (text: string) =>
    text.includes("@") && text.split(/[\s<>,;:|()]+/).some((word) => comparableAddress(word) === own);
  if (!rows.every((row) => textsOf(row).some(names))) return { unowned: true };
  const confirms = givenKeys(keys)
    .map((path) => comparable(readVariable(known, path)?.value ?? ""))
    .filter((key) => key && rows.some((row) => textsOf(row).some((text) => comparable(text) === key)));
  return confirms.length > 0 ? { confirms } : {};
}

/** The first value of a request that could as well point at something of another customer's. */
export function unconfirmedValue(known: Known, inUrl: string[], inBody: string[]): Problem | undefined {
  const variables = variablesOf(known);
  const confirmed = Object.values(variables).flatMap(({ confirms = [] }) => confirms);
  const variableAt = (path: string) => variables[path.split(".")[0] ?? ""];
  const isTheirs = (path: string) =>
    path === "sender.address" ||
    (variableAt(path)?.origin === "lookup" && !variableAt(path)?.unowned) ||
    confirmed.includes(comparable(readVariable(known, path)?.value ?? "") || " ");
  const isOurs = (path: string) => ["template", "person", undefined].includes(variableAt(path)?.origin);
  // Beside something that says whose matter it is, the mail's own words are only a note.
  const isNote = (path: string) => /^(?:mail|sender)\b/.test(path) && [...inUrl, ...inBody].some(isTheirs);
  const name = [...inUrl, ...inBody.filter((path) => !isNote(path))].find((path) => !isTheirs(path) && !isOurs(path));
  if (name === undefined) return undefined;
  return {
    code: "hold-unconfirmed-value",
    message: `No look-up has shown that ${name} belongs to this sender.`,
    remedy:
      "Check that it is theirs before you approve. In the flow, look it up first and send the value that was found.",
    values: { name },
  };
}
