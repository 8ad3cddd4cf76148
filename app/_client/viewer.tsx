"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, useCallback, useContext, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { ROLE_SCOPES, type Scope } from "#core/operations/actor.ts";
import type { Viewer } from "#server/http/page-core.ts";
import { toast } from "../_ui/toast.tsx";
import { call, SIGNED_OUT } from "./call.ts";
import { useLiveUpdates } from "./live.ts";

const ViewerContext = createContext<Viewer | null>(null);

/** Keeps the page to the person's access as it is now. When that changes, all that they had loaded is dropped. */
export function ViewerProvider({ viewer: rendered, children }: { viewer: Viewer; children: ReactNode }) {
  const queries = useQueryClient();
  const router = useRouter();
  const [changed, setChanged] = useState<Access | "signed-out">();
  const shown = useRef(keyOf(rendered));
  const asked = useRef(0);

  const checkAccess = useCallback(async () => {
    const turn = ++asked.current;
    const account = await call("myAccount", {}).catch(() => undefined);
    if (!account || turn !== asked.current || keyOf(account) === shown.current) return;
    shown.current = keyOf(account);
    const { id, email, role, mailboxIds } = account;
    toast.dismiss();
    queries.clear();
    setChanged({ id, email, role, mailboxIds });
    router.refresh();
  }, [queries, router]);
  useLiveUpdates(checkAccess);

  useEffect(() => {
    function hide() {
      toast.dismiss();
      // At once, or an editor with unsaved changes would still be there to hold up leaving.
      flushSync(() => setChanged("signed-out"));
    }
    addEventListener(SIGNED_OUT, hide);
    return () => removeEventListener(SIGNED_OUT, hide);
  }, []);

  const viewer = useMemo(() => (changed === "signed-out" ? null : { ...rendered, ...changed }), [rendered, changed]);
  return (
    viewer && (
      <ViewerContext key={keyOf(viewer)} value={viewer}>
        {children}
      </ViewerContext>
    )
  );
}

/** The id is in it, because another tab of this browser may sign in as somebody else. */
type Access = Pick<Viewer, "id" | "email" | "role" | "mailboxIds">;

function keyOf({ id, role, mailboxIds }: Access): string {
  return JSON.stringify([id, role, mailboxIds]);
}

/** The signed-in person. `can` only decides what to show: the server checks every call. */
export function useViewer(): Viewer & { can(scope: Scope): boolean } {
  const viewer = useContext(ViewerContext);
  if (!viewer) throw new Error("useViewer needs a ViewerProvider above it.");
  return useMemo(() => {
    const scopes: readonly Scope[] = ROLE_SCOPES[viewer.role];
    return { ...viewer, can: (scope) => scopes.includes(scope) };
  }, [viewer]);
}
