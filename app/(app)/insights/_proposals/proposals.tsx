import { useRouter } from "next/navigation";
import type { Rewrite } from "#features/proposals/schema.ts";
import { editorUrl, type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Badge, Button, Card, Note } from "@/app/_ui/index.ts";
import { Examples } from "@/app/(app)/topics/examples.tsx";
import { Topics } from "@/app/(app)/topics/topics.tsx";
import { Decided } from "../../topics/decided.tsx";
import { TemplateDiff, TemplateText } from "../../topics/template-text.tsx";
import { useMessages } from "./messages.ts";

type Proposal = OutputOf<"listProposals">["items"][number] & { rewrite: Rewrite };

export function Proposals() {
  const t = useMessages();
  const all = useOperation("listProposals", { status: "all" }, { live: ["progress"] }).data?.items ?? [];
  const rewrites = all.flatMap((one) =>
    one.suggestion.kind === "rewrite" ? { ...one, rewrite: one.suggestion.rewrite } : [],
  );
  const decided = rewrites.filter(({ status }) => status !== "open");
  return (
    <>
      {rewrites.map((proposal) => proposal.status === "open" && <OpenRewrite key={proposal.id} {...proposal} />)}
      <Topics />
      {decided.length > 0 && (
        <Card title={t("decided")}>
          <ul className="-my-2 divide-y">
            {decided.toReversed().map(({ rewrite: { step }, ...proposal }) => (
              <Decided key={proposal.id} {...proposal} name={step} step={step} flowId={proposal.targetFlowId} />
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function OpenRewrite({ id, updatedAt, flowName, mailbox, rewrite }: Proposal) {
  const t = useMessages();
  const { can } = useViewer();
  const router = useRouter();
  const { step, current, template, changed, correspondents } = rewrite;
  const accepting = useAction("acceptProposal");
  const dismissing = useAction("dismissProposal");

  async function accept() {
    const draft = await accepting.run({ id, seen: updatedAt });
    if (draft) router.push(editorUrl(draft.flowId, draft.step));
  }

  const title = (
    <span className="wrap-anywhere flex flex-wrap items-center gap-2">
      {step}
      <Badge tone="warning">{t("kind")}</Badge>
    </span>
  );
  return (
    <Card title={title} description={t("about", { changed, correspondents })}>
      <div className="flex flex-col gap-4">
        <div className="text-sm">
          <p className="mb-1 text-muted text-xs">{t(template === null ? "current" : "change")}</p>
          {template === null ? (
            <TemplateText template={current} />
          ) : (
            <TemplateDiff before={current} after={template} className="rounded-lg border bg-canvas px-3.5 py-3" />
          )}
        </div>
        {template === null && <Note tone="agent">{t("toAgent")}</Note>}
        <Examples id={id} rewritten />
      </div>
      <div className="mt-4 flex flex-wrap items-center justify-end gap-2 border-t pt-4">
        <p className="wrap-anywhere grow basis-64 text-muted text-xs">
          {[flowName, mailbox, t("nothingRuns")].filter(Boolean).join(" · ")}
        </p>
        {can("design") && (
          <>
            <Button variant="ghost" pending={dismissing.pending} onClick={() => dismissing.run({ id })}>
              {t("dismiss")}
            </Button>
            <Button variant="primary" pending={accepting.pending} onClick={accept}>
              {t("accept")}
            </Button>
          </>
        )}
      </div>
    </Card>
  );
}
