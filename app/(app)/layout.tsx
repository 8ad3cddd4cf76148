import type { ReactNode } from "react";
import { FirstData } from "../_client/first-data.tsx";
import { ViewerProvider } from "../_client/viewer.tsx";
import { requireViewer } from "../_server/core.ts";
import { prefetch } from "../_server/first-data.tsx";
import { Shell } from "./_shell/shell.tsx";

export default async function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <ViewerProvider viewer={await requireViewer()}>
      <FirstData
        state={
          await prefetch((read) =>
            Promise.all([read("getStatus", {}), read("listHistoryImports", {}), read("listSavedViews", {})]),
          )
        }
      >
        <Shell>{children}</Shell>
      </FirstData>
    </ViewerProvider>
  );
}
