import { editorUrl, useAction, useViewer } from "@/app/_client/index.ts";
import { Button, LinkButton } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Topic } from "./use-accepting.ts";

type DecidedProps = Pick<Topic, "id" | "name" | "status" | "decidedBy" | "flowId" | "flowName"> & { step?: string };

export function Decided({ id, name, status, decidedBy, flowId, flowName, step }: DecidedProps) {
  const t = useMessages();
  const { can } = useViewer();
  const restoring = useAction("restoreProposal");
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2 text-sm">
      <span className="wrap-anywhere font-medium">{name}</span>
      <span className="grow text-muted">
        {t(status === "accepted" ? "accepted" : "skipped", { name: decidedBy?.name ?? "" })}
      </span>
      {status === "accepted" && flowId && flowName && (
        <LinkButton size="sm" variant="ghost" href={editorUrl(flowId, step)}>
          {t("open")}
        </LinkButton>
      )}
      {can("design") && (
        <Button size="sm" variant="ghost" pending={restoring.pending} onClick={() => restoring.run({ id })}>
          {t("restore")}
        </Button>
      )}
    </li>
  );
}
