import type { Problem } from "#platform/base/errors.ts";

export interface FlowProblem extends Problem {
  step?: string;
  /** The setting at fault, as a path into the step. */
  path?: (string | number)[];
  /** A flow with an error cannot be published. */
  severity: "error" | "warning";
  /** Earlier releases published flows with this error, and those must keep running. */
  stillRuns?: true;
}

type Values = Record<string, string | number>;
type Wording = (values: Values) => [message: string, remedy: string];

const ERRORS = {
  "too-many-steps": ({ limit }) => [
    `The flow has more than ${limit} steps, counting those of the flows that it calls.`,
    "Remove some.",
  ],
  "no-steps": () => ["The flow has no steps yet.", "Add the first one."],
  "unknown-start": ({ start }) => [
    `The flow starts at "${start}", which does not exist.`,
    'Set "start" to the name of a step.',
  ],
  "unknown-kind": ({ step, kind, known }) => [`"${step}" has the unknown kind "${kind}".`, `Use one of: ${known}.`],
  "setting-missing": ({ step, field }) => [`In "${step}", "${field}" is not filled in.`, "Fill it in."],
  "unknown-setting": ({ step, key, known }) => [
    `"${step}" has the unknown setting "${key}".`,
    `Remove it, or use one of: ${known}.`,
  ],
  "bad-setting": ({ step, field, details }) => [`In "${step}", "${field}" is not right. ${details}`, "Correct it."],
  "unknown-step": ({ step, next }) => [
    `"${step}" leads to "${next}", which does not exist.`,
    "Connect it to another step, or let the flow end there.",
  ],
  "endless-cycle": ({ step }) => [
    `"${step}" leads back to itself with no pause, so a mail could go round for ever.`,
    "Put a Wait step in the cycle, or remove the connection that leads back.",
  ],
  "call-cycle": ({ step, name }) => [
    `Through "${step}", the flow "${name}" would call itself.`,
    "Move the steps that both need to a flow that calls neither.",
  ],
  "calls-too-deep": ({ step, limit }) => [
    `Through "${step}", flows call each other more than ${limit} levels deep.`,
    "Put the steps of one of them in place of its call.",
  ],
  "called-flow-empty": ({ step }) => [
    `"${step}" calls a flow that has nothing to do.`,
    "Give that flow a step and take its new version, or remove the call.",
  ],
  "call-name-taken": ({ step, name }) => [
    `A step inside "${step}" would be named "${name}", as another is.`,
    "Rename one of the two.",
  ],
  "call-value-clash": ({ step, name }) => [
    `"${step}" passes a value under another name, and the called flow's own ${name} would take its place.`,
    "Rename that value in one of the two flows.",
  ],
  "called-not-first": ({ step }) => [`"${step}" must be the flow's first step.`, "Move it to the start, or remove it."],
  "only-when-called": ({ step }) => [
    `"${step}" works only when another flow calls this one, but a mailbox gives its mail straight to this flow.`,
    "Remove the step, or give the mailbox a flow that calls this one.",
  ],
  "unknown-variable": ({ step, name }) => [
    `"${step}" uses ${name}, which no step before it provides.`,
    "Pick a value from the list, or add a step that finds it.",
  ],
  "not-sorted-yet": ({ step }) => [
    `"${step}" tests what only a Sort step finds out, and none comes before it.`,
    "Put it after a Sort step.",
  ],
  "unknown-column": ({ step, table, column }) => [
    `"${step}" looks in the column "${column}", which the table "${table}" does not have.`,
    "Pick one of its columns.",
  ],
  "public-table-needs-key": ({ step, table }) => [
    `The table "${table}" has no customers' addresses, so "${step}" cannot tell which row is the sender's.`,
    "Choose a column and the value to find in it.",
  ],
} satisfies Record<string, Wording>;

const WARNINGS = {
  "ends-unanswered": ({ way }) => [
    `A person's mail ends with no reply and no person on the path ${way}.`,
    'Add a reply or "Hand to a person" there. If it may be closed unread, say so with "No reply needed".',
  ],
  "agent-missing": ({ step, category }) => [
    `"${step}" gives ${category} to the agent, but its Otherwise leads to none, so that mail goes to a person.`,
    "Connect Otherwise to an Agent step.",
  ],
  "reply-repeated": ({ step, first }) => [
    `"${step}" has the same text as "${first}" before it. A text goes once in a conversation, so a person gets that mail instead.`,
    "Word the follow-up differently.",
  ],
  "newer-version": ({ step, name, version }) => [
    `"${name}" now has version ${version}, and "${step}" still calls an earlier one.`,
    "Open the step to see what has changed, and take it if you want it.",
  ],
  "unreachable-step": ({ step }) => [`No mail can reach "${step}".`, "Connect it, or remove it."],
  "model-missing": ({ step }) => [
    `"${step}" needs a model, and none is set, so it cannot do its work.`,
    "Choose a model in Settings, or go on without one: what the flow cannot answer goes to a person.",
  ],
  "table-missing": ({ step, table }) => [
    `"${step}" needs the table "${table}", which does not exist or is not shared with this flow's mailboxes, so its mail goes to a person.`,
    "Upload or share it under Tables, or pick another.",
  ],
  "orders-missing": ({ step }) => [
    `"${step}" needs your orders, and none are connected for this flow's mailboxes, so its mail goes to a person.`,
    "Connect a shop in Settings, under Shops, or upload a table named Orders under Tables.",
  ],
  "secret-missing": ({ step, secret, host }) => [
    `"${step}" needs the secret "${secret}", and none of that name is stored for ${host} and shared with this flow's mailboxes.`,
    "Ask an administrator to add it in Settings, under Web requests.",
  ],
  "file-secret-missing": ({ step, secret }) => [
    `"${step}" fetches a file with the secret "${secret}", and none of that name is shared with this flow's mailboxes.`,
    "Ask an administrator to add it in Settings, under Web requests.",
  ],
  "person-missing": ({ step, person }) => [
    `"${step}" names ${person}, who has no account here that can decide on this flow's mail, and so is passed over.`,
    "Untick them, or ask an administrator to give them access.",
  ],
  "file-missing": ({ step, name }) => [
    `The attachment "${name}" of "${step}" is not stored here.`,
    "Remove it and attach it again.",
  ],
  "model-text-waits": ({ step, name }) => [
    `"${step}" is automatic, but a model may supply "${name}". When it does, the step waits for approval.`,
    "To avoid that, use a looked-up value instead, or stop the earlier step from asking the model.",
  ],
} satisfies Record<string, Wording>;

export type FlowProblemCode = keyof typeof ERRORS | keyof typeof WARNINGS;

export function flowProblem(code: FlowProblemCode, step?: string, given: Values = {}): FlowProblem {
  const values = step === undefined ? given : { step, ...given };
  const wording: Wording = { ...ERRORS, ...WARNINGS }[code];
  const [message, remedy] = wording(values);
  return { severity: code in ERRORS ? "error" : "warning", step, code, message, remedy, values };
}

/** For a file's author or a model, who know a setting by its key and not by its label. */
export function withPath(problem: FlowProblem): FlowProblem {
  const { message, path } = problem;
  return path?.length ? { ...problem, message: `${message} (Setting: ${path.join(".")})` } : problem;
}

/** A step that the editor has no form for could not be corrected there, so it is never saved. */
export function isUneditable({ code }: Problem): boolean {
  return /^(?:unknown-kind|unknown-setting|bad-setting|too-many-steps)$/.test(code);
}
