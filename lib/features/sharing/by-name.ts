import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import type { Store } from "#platform/db/store.ts";
import { chosenMailboxes, mailboxChoice } from "./choice.ts";

/** The operation with which an administrator chooses the mailboxes of something that has a name. */
export function sharingByName<Output>(
  texts: { title: string; summary: string },
  share: (store: Store, name: string, mailboxIds: string[] | null) => Promise<Output>,
) {
  return defineOperation({
    ...texts,
    scope: "admin",
    input: z.object({ name: z.string(), mailboxIds: mailboxChoice }),
    audit: (input) => input,
    run: async ({ name, mailboxIds }, call) => share(call.store, name, await chosenMailboxes(call, mailboxIds)),
  });
}
