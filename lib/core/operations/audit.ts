import { newId } from "#platform/base/id.ts";
import { type Author, auditLog } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { authorOf } from "./actor.ts";

/** `details` are ids and names: never a secret or mail text. */
export function recordInAudit(store: Store, actor: Author, action: string, details: Record<string, unknown> = {}) {
  return store.insertAll(auditLog, [{ id: newId(), at: Date.now(), actor: authorOf(actor), action, details }]);
}
