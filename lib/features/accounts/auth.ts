import { perStore } from "#platform/db/store.ts";

/** Better Auth, loaded when it is first needed: most requests only read a session. */
export const authFor = perStore(async (store) => (await import("./better-auth.ts")).createAuth(store));
