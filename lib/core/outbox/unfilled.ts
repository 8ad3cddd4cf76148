import { findMail } from "#core/conversations/rows.ts";
import { unfilledIn, unfilledValue } from "#engine/mail/placeholders.ts";
import { SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { Draft } from "./schema.ts";

/** Refuses a mail that still holds a snippet's `{{ value }}`. A flow's own text has none left. */
export async function requireFilled(store: Store, draft: Draft): Promise<void> {
  if (draft.kind === "webhook" || draft.author.kind === "flow" || unfilledIn(draft).length === 0) return;
  const [value] = unfilledIn(draft, (await findMail(store, draft.answers))?.mail);
  if (value) throw new SortroomError("invalid", unfilledValue(value));
}
