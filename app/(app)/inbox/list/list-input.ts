import type { InputOf } from "@/app/_client/call.ts";
import type { ListName } from "../../_shell/views.ts";
import type { Address } from "../address.ts";

export const FIRST_ROWS = 30;
const MOST_COUNTED = 1000;

/** The list that an address stands for, and what to ask for to fill it. */
export function listAt({ place, q, mailboxId, assignee, rung, category, days, address }: Address) {
  const name = (place ?? (q ? "all" : "approval")) as ListName;
  const countUpTo = q || rung || category || assignee ? MOST_COUNTED : undefined;
  const filters = { place: name === "all" ? undefined : name, q, mailboxId, assignee, rung, category, days, address };
  return { name, input: { ...filters, countUpTo, limit: FIRST_ROWS } as InputOf<"listConversations"> };
}
