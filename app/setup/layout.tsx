import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { ViewerProvider } from "../_client/viewer.tsx";
import { requireViewer } from "../_server/core.ts";
import { Standalone } from "../_ui/index.ts";

export default async function SetupLayout({ children }: { children: ReactNode }) {
  const viewer = await requireViewer();
  if (viewer.role !== "administrator") redirect("/inbox");
  return (
    <ViewerProvider viewer={viewer}>
      <Standalone className="max-w-xl pt-[3dvh]">{children}</Standalone>
    </ViewerProvider>
  );
}
