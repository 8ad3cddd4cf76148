import { Check, Pencil, Send, X } from "lucide-react";
import { type RefObject, useReducer } from "react";
import type { Issue } from "#platform/base/issues.ts";
import { type Command, call, problemOf } from "@/app/_client/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { inSight } from "../actions/in-sight.ts";
import type { Decide } from "../actions/use-decisions.tsx";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

interface Typed {
  note: string;
  values: Record<string, string>;
  /** What the tool had against these values. */
  issues?: Issue[];
}

/** By request. It is kept here so that an undo, or arguments that the tool refuses, lose nothing. */
const typedFor = new Map<string, Typed>();

export type RequestForm = NonNullable<ReturnType<typeof useRequest>>;

/** The tool call or question that the agent waits on, as the person has edited it, and the ways to decide it. */
export function useRequest({ conversation, draft }: SteadyView, decide: Decide, first: RefObject<HTMLElement | null>) {
  const t = useMessages();
  const [, redraw] = useReducer((count) => count + 1, 0);
  const { request } = conversation;
  if (!request || draft) return undefined;

  const { id } = request;
  const typed = typedFor.get(id) ?? { note: "", values: {} };
  const { note } = typed;
  const given = Object.entries(request.kind === "call" ? request.input : {});
  const fields = given.map(([name, value]) => fieldFor(name, value, new Map(Object.entries(typed.values)).get(name)));

  // The agent acts on a decision at once, so the server holds it for the time to undo.
  const undo = () => call("undoDecision", { id: conversation.id });
  const settle = (label: string, act: () => Promise<unknown>) =>
    decide({ ids: [conversation.id], label, act: () => act().then(() => undo) });
  function keepIssues(error: unknown): never {
    typedFor.set(id, { ...typed, issues: problemOf(error).issues });
    redraw();
    throw error;
  }
  const focus = () => first.current?.focus();
  function allow(name: string) {
    if (fields.some(({ value }) => value === undefined)) return focus();
    const input = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
    if (inSight(first.current))
      void settle(t("approved", { name }), () =>
        call("decideToolCall", { id, approve: true, input, note, undoable: true }).catch(keepIssues),
      );
  }
  const deny = () => settle(t("denied"), () => call("decideToolCall", { id, approve: false, note, undoable: true }));
  const answer = () =>
    note.trim()
      ? settle(t("answered"), () => call("answerAgentQuestion", { id, answer: note, undoable: true }))
      : focus();

  const edit = { label: t("edit"), icon: Pencil, shortcut: KEYS.edit, run: focus };
  const commands: Partial<Record<"approve" | "reject" | "edit", Command>> =
    request.kind === "call"
      ? {
          approve: { label: t("approve"), icon: Check, shortcut: KEYS.approve, run: () => allow(request.name) },
          reject: { label: t("deny"), icon: X, shortcut: KEYS.reject, run: deny },
          edit,
        }
      : { approve: { label: t("send"), icon: Send, shortcut: KEYS.approve, run: answer }, edit };

  function type(change: Partial<Typed>) {
    typedFor.set(id, { note: change.note ?? note, values: { ...typed.values, ...change.values } });
    redraw();
  }
  return { request, fields, issues: typed.issues ?? [], note, type, commands };
}

/** Text is edited as text, and anything else as JSON. The value is undefined while that cannot be read. */
function fieldFor(
  name: string,
  given: unknown,
  typed: string | undefined,
): { name: string; text: string; value: unknown } {
  if (typeof given === "string") return { name, text: typed ?? given, value: typed ?? given };
  const text = typed ?? JSON.stringify(given, null, 2);
  try {
    return { name, text, value: JSON.parse(text) };
  } catch {
    return { name, text, value: undefined };
  }
}
