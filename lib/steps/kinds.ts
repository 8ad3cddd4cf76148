import { agent } from "./agent.ts";
import { classify } from "./classify.ts";
import { extract } from "./extract.ts";
import { forward } from "./forward.ts";
import { ifStep } from "./if.ts";
import { lookup } from "./lookup.ts";
import { label, markRead, move } from "./mailbox-actions.ts";
import { person } from "./person.ts";
import { reply } from "./reply.ts";
import type { Phrase, StepKind } from "./step.ts";
import { wait } from "./wait.ts";
import { webhook } from "./webhook.ts";
import { write } from "./write.ts";

export const PALETTE: { title: Phrase; kinds: StepKind[] }[] = [
  { title: { en: "Decide", cs: "Rozhodnout" }, kinds: [classify, ifStep, wait] },
  { title: { en: "Find out", cs: "Zjistit" }, kinds: [extract, lookup] },
  { title: { en: "Answer", cs: "Odpovědět" }, kinds: [reply, write, agent, person] },
  { title: { en: "Act", cs: "Provést" }, kinds: [label, move, markRead, forward, webhook] },
];

export const STEP_KINDS: StepKind[] = PALETTE.flatMap(({ kinds }) => kinds);

export function stepKind(name: unknown): StepKind | undefined {
  return STEP_KINDS.find(({ kind }) => kind === name);
}
