import type { InputOf } from "@/app/_client/call.ts";
import type { ListName } from "../../_shell/views.ts";
import type { Address } from "../address.ts";

export const FIRST_ROWS = 30;
const MOST_COUNTED = 1000;

export const SORTS = ["urgency", "deadline", "waiting", "newest"] as const;
/** The places in which mail waits for a person. */
export const WORK = ["approval", "person", "problem"] as const;
const QUEUES: ListName[] = ["mine", ...WORK];

/** The list that an address stands for, and what to ask for to fill it. */
export function listAt({
  place,
  q,
  sort: asked,
  mailboxId,
  assignee,
  tag,
  priority,
  due,
  rung,
  category,
  days,
  address,
}: Address) {
  const name = (place ?? (q ? "all" : "approval")) as ListName;
  const sort = SORTS.find((known) => known === asked) ?? (QUEUES.includes(name) ? "urgency" : "newest");
  const countUpTo = q || rung || category || assignee || tag ? MOST_COUNTED : undefined;
  const filters = { q, mailboxId, assignee, tag, priority, due, rung, category, days, address };
  const query = { place: name === "all" ? undefined : name, ...filters, sort };
  return { name, sort, query, input: { ...query, countUpTo, limit: FIRST_ROWS } as InputOf<"listConversations"> };
}
