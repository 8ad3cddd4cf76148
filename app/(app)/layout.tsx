import type { ReactNode } from "react";
import { ViewerProvider } from "../_client/viewer.tsx";
import { requireViewer } from "../_server/core.ts";
import { Shell } from "./_shell/shell.tsx";

export default async function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <ViewerProvider viewer={await requireViewer()}>
      <Shell>{children}</Shell>
    </ViewerProvider>
  );
}
