import Link from "next/link";
import { useOperation } from "@/app/_client/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages } from "./messages.ts";

/** The flows that call the open one. Each stays on its version until its own people take another. */
export function Callers() {
  const t = useMessages();
  const { id } = useEditor();
  const callers = useOperation("listFlowCallers", { id }, { live: ["flows"] }).data?.items;
  if (!callers) return null;
  return (
    <PanelSection title={t("callers")}>
      {callers.length === 0 && <p className="text-muted text-sm">{t("noCallers")}</p>}
      {callers.map((caller) => (
        <p key={caller.id} className="flex items-baseline justify-between gap-3 text-sm">
          <Link href={`/flows/${caller.id}`} className="link truncate">
            {caller.name}
          </Link>
          <span className="shrink-0 text-muted">{t("atVersion", { number: caller.version })}</span>
        </p>
      ))}
    </PanelSection>
  );
}
