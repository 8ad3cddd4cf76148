import { clip } from "#platform/base/text.ts";
import type { AgentEvent } from "./schema.ts";

const SHOWN_CHARACTERS = 4000;

/** An event without its provider's data, and with a large result cut short. `length` is the whole result's. */
export function forDisplay(event: AgentEvent): AgentEvent & { original?: undefined; length?: number } {
  if (event.type === "turn") return { ...event, original: undefined };
  if (event.type !== "result") return event;
  return { ...event, text: clip(event.text, SHOWN_CHARACTERS), length: event.text.length };
}
