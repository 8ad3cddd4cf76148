/** The most pressing first. */
export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

export const MOST_TAGS = 20;

/** What a step changes in its conversation. */
export interface Triage {
  tags?: string[];
  priority?: Priority;
  /** People by their e-mail addresses, which mean the same in any installation. Several take turns. */
  assign?: { to: string[]; reassign: boolean };
}

/** Letter case does not make another tag. */
export const isSameTag = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

export function withTags(tags: string[], add: string[] = [], remove: string[] = [], most = MOST_TAGS): string[] {
  return [...tags, ...add]
    .filter((tag) => !remove.some((gone) => isSameTag(tag, gone)))
    .filter((tag, position, all) => all.findIndex((other) => isSameTag(tag, other)) === position)
    .slice(0, most);
}

/** A flow never lowers a raised priority, so that of a mail's several requests the most pressing counts. */
export function raised(current: Priority, wanted: Priority = current): Priority {
  return current === "normal" || PRIORITIES.indexOf(wanted) < PRIORITIES.indexOf(current) ? wanted : current;
}

/** What these steps would make of a new conversation. */
export function triageOutcome(steps: Triage[]) {
  return {
    tags: steps.reduce<string[]>((tags, step) => withTags(tags, step.tags), []),
    priority: steps.reduce<Priority>((priority, step) => raised(priority, step.priority), "normal"),
    assignTo:
      (steps.findLast(({ assign }) => assign?.reassign) ?? steps.find(({ assign }) => assign))?.assign?.to ?? null,
  };
}
