import { agent } from "./agent.ts";
import { assign } from "./assign.ts";
import { call } from "./call.ts";
import { called } from "./called.ts";
import { classify } from "./classify.ts";
import { close } from "./close.ts";
import { compute } from "./compute.ts";
import { extract } from "./extract.ts";
import { forward } from "./forward.ts";
import { goBack } from "./go-back.ts";
import { ifStep } from "./if.ts";
import { lookup } from "./lookup.ts";
import { label, markRead, move } from "./mailbox-actions.ts";
import { orders } from "./orders.ts";
import { person } from "./person.ts";
import { reply } from "./reply.ts";
import type { StepKind } from "./step.ts";
import { tag } from "./tag.ts";
import { wait } from "./wait.ts";
import { webhook } from "./webhook.ts";
import { write } from "./write.ts";

/** In the palette's order: deciding, finding out, answering, acting, calling. */
export const STEP_KINDS: StepKind[] = [
  classify,
  ifStep,
  wait,
  extract,
  lookup,
  orders,
  compute,
  reply,
  write,
  agent,
  person,
  close,
  tag,
  assign,
  label,
  move,
  markRead,
  forward,
  webhook,
  call,
  called,
  goBack,
];

export function stepKind(name: unknown): StepKind | undefined {
  return STEP_KINDS.find(({ kind }) => kind === name);
}

/** For a step of a flow or an entry of a trace. */
export function sorts({ kind }: { kind: string }): boolean {
  return stepKind(kind)?.sorts === true;
}

/** Whether a model writes its reply. */
export function writesByModel({ kind }: { kind: string }): boolean {
  return stepKind(kind)?.answers === "by-model";
}
