import { useRouter } from "next/navigation";
import type { Flow } from "#engine/flow/flow.ts";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { Button, Note } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { useKeptCopy } from "./use-draft.ts";

/** The flow is deleted, and this browser has the only copy. */
export function GoneNote({ id, flow }: { id: string; flow: Flow }) {
  const t = useMessages();
  const router = useRouter();
  const creating = useAction("createFlow", { refresh: false });
  const { forget } = useKeptCopy(id);

  async function saveAsNew() {
    const created = await creating.run({ definition: flow });
    if (!created) return;
    forget();
    router.replace(`/flows/${created.id}`);
  }

  const action = useViewer().can("design") && (
    <Button size="sm" pending={creating.pending} onClick={saveAsNew}>
      {t("gone.save")}
    </Button>
  );
  return (
    <Note tone="danger" title={t("gone.title", { name: flow.name })} actions={action}>
      {action && t("gone.kept")}
    </Note>
  );
}
