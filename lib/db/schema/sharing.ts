import { json } from "../columns.ts";

/** For what several mailboxes may share. See `Shared`. */
export const sharedColumns = () => ({ mailboxIds: json<string[]>() });
