import type { Role, Scope } from "#core/operations/actor.ts";
import { identify, type RequestHeaders } from "#features/accounts/identify.ts";
import { findInvitation } from "#features/accounts/invitations.ts";
import { hasUsers } from "#features/accounts/join.ts";
import type { Invitation } from "#features/accounts/schema.ts";
import { actorOfUser, userOfSession } from "#features/accounts/sessions.ts";
import { identityProviderOf } from "#features/accounts/single-sign-on.ts";
import type { ManualPage } from "#features/manual/manual.ts";
import { LOCALES, type Locale } from "#platform/base/languages.ts";
import type { Store } from "#platform/db/store.ts";
import { type InputOf, type OperationName, type OutputOf, perform } from "#server/operations/perform.ts";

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
  /** In every language, since a reader can change theirs without asking the server. */
  manual(address: string): Promise<Record<Locale, ManualPage> | null>;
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
    async manual(address) {
      const { manualPage } = await import("#features/manual/manual.ts");
      const pages = Object.fromEntries(LOCALES.map((locale) => [locale, manualPage(address, locale)]));
      return pages.en ? (pages as Record<Locale, ManualPage>) : null;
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
