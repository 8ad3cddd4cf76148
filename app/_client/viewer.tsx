"use client";

import { createContext, type ReactNode, useContext, useMemo } from "react";
import { ROLE_SCOPES, type Scope } from "@/lib/auth/actor.ts";
import type { Viewer } from "@/lib/http/page-core.ts";
import { useLiveUpdates } from "./live.ts";

const ViewerContext = createContext<Viewer | null>(null);

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  useLiveUpdates();
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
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
