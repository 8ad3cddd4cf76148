import type { Role, Scope } from "../auth/actor.ts";
import { identify, type RequestHeaders } from "../auth/identify.ts";
import { actorOfUser, userOfSession } from "../auth/sessions.ts";
import type { Store } from "../db/store.ts";
import { type InputOf, type OperationName, type OutputOf, perform } from "../operations/perform.ts";

/** The person looking at a page. */
export interface Viewer {
  id: string;
  name: string;
  email: string;
  role: Role;
  scopes: readonly Scope[];
  /** Null means every mailbox. */
  mailboxIds: string[] | null;
}

/** Pages get their own copies of modules, so they reach the running core through `globalThis.sortroom`. */
export interface PageCore {
  viewer(headers: RequestHeaders): Promise<Viewer | null>;
  call<Name extends OperationName>(name: Name, input: InputOf<Name>, headers: RequestHeaders): Promise<OutputOf<Name>>;
}

declare global {
  var sortroom: PageCore;
}

export function pageCore(store: Store): PageCore {
  return {
    async viewer(headers) {
      const user = await userOfSession(store, headers.get("cookie"));
      if (!user) return null;
      const { id, name, email, role, mailboxIds } = user;
      return { id, name, email, role, mailboxIds, scopes: actorOfUser(user).scopes };
    },
    async call<Name extends OperationName>(
      name: Name,
      input: InputOf<Name>,
      headers: RequestHeaders,
    ): Promise<OutputOf<Name>> {
      return await perform(name, input, { store, actor: await identify(store, headers) });
    },
  };
}
