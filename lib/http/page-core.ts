import type { Role, Scope } from "../auth/actor.ts";
import { identify, type RequestHeaders } from "../auth/identify.ts";
import { findInvitation } from "../auth/invitations.ts";
import { hasUsers } from "../auth/join.ts";
import { actorOfUser, userOfSession } from "../auth/sessions.ts";
import { identityProviderOf } from "../auth/single-sign-on.ts";
import type { Invitation } from "../db/schema/auth.ts";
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

export interface Entrance {
  /** The address to which the identity provider sends people back. */
  url: string;
  hasUsers: boolean;
  /** The identity provider's name. */
  provider: string | null;
}

/** Pages get their own copies of modules, so they reach the running core through `globalThis.sortroom`. */
export interface PageCore {
  /** What the pages that need no login may know. */
  entrance(): Promise<Entrance>;
  /** What a one-time link is for, or null once it is no good. */
  invitation(token: string): Promise<Pick<Invitation, "purpose" | "email" | "role"> | null>;
  viewer(headers: RequestHeaders): Promise<Viewer | null>;
  call<Name extends OperationName>(name: Name, input: InputOf<Name>, headers: RequestHeaders): Promise<OutputOf<Name>>;
}

declare global {
  var sortroom: PageCore;
}

export function pageCore(store: Store): PageCore {
  return {
    entrance: async () => ({
      url: store.config.url,
      hasUsers: await hasUsers(store),
      provider: identityProviderOf(store.config.env)?.name ?? null,
    }),
    async invitation(token) {
      const found = await findInvitation(store, token);
      return found ? { purpose: found.purpose, email: found.email, role: found.role } : null;
    },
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
