import { users } from "#features/accounts/schema.ts";
import { PERSON } from "./app.ts";

/** Adds an account, and returns its actor. */
export async function colleague(app, name, { role = "approver", mailboxIds = null } = {}) {
  const id = name.toLowerCase();
  await app.store.db
    .insert(users)
    .values({ id, name, email: `${id}@shop.example`, role, mailboxIds, createdAt: new Date(), updatedAt: new Date() });
  return { ...PERSON, id, userId: id, name, mailboxIds };
}
