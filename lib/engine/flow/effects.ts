import type { Effect } from "#engine/steps/effect.ts";
import { perObject } from "#platform/base/caches.ts";
import type { CheckedStep } from "./check.ts";

export type { Effect };

export const isReply = ({ kind }: Effect) => kind === "reply" || kind === "write" || kind === "agent";

/** What a step does by its settings alone. Nothing, if it only decides where the mail goes, or ends the run. */
export const effectOf = perObject(({ kind, settings }: CheckedStep) => kind.effect?.(settings));

/** Equal for two effects that are the same. */
export function keyOf({
  kind,
  target,
  text,
  attachments = [],
  automatic = false,
  duration,
  rest,
  priority,
}: Effect): string {
  return JSON.stringify([kind, target, text, attachments, automatic, duration, rest ?? priority]);
}

/** At once, when a wait's time is up, or if the correspondent answers during a wait. */
export type Moment = "now" | "time" | "answer";

export interface Change {
  when: Moment;
  before: Effect | null;
  after: Effect | null;
  /** The template is the same, and comes out differently. */
  values?: true;
}
