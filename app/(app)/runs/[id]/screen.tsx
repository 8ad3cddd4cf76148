"use client";

import { ArrowLeft } from "lucide-react";
import { useParams } from "next/navigation";
import { useState } from "react";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Badge,
  HelpLink,
  LinkButton,
  Loading,
  Note,
  Page,
  PageHeader,
  ProblemNote,
  RungBadge,
} from "@/app/_ui/index.ts";
import { DecisionSummary } from "./decision.tsx";
import { useMessages } from "./messages.ts";
import { ModelCalls, Totals } from "./model-calls.tsx";
import { Fold, Quote } from "./parts.tsx";
import { RewindDialog, type RewindTarget } from "./rewind.tsx";
import { Step } from "./step.tsx";

export function RunScreen() {
  const t = useMessages();
  const format = useFormat();
  const { id: runId } = useParams<{ id: string }>();
  const mayApprove = useViewer().can("approve");
  const [target, setTarget] = useState<RewindTarget>();
  const [working, setWorking] = useState(false);
  // An agent's turns are stored one by one, and nothing is announced until its step ends.
  const timeline = useOperation(
    "getRunTimeline",
    { runId },
    { live: ["inbox"], refetchInterval: working ? 1000 : undefined },
  );
  const { data: trial } = useOperation("getRunTrial", { runId }, { live: ["inbox"] });
  const run = timeline.data;
  if (!run)
    return (
      <Page>
        <Loading problem={timeline.problem} />
      </Page>
    );
  if (working !== (run.status === "working")) setWorking(!working);

  const answered = trial?.steps.some(
    ({ draft }) => draft?.kind === "reply" && /^(?:sending|sent|unknown)$/.test(draft.status ?? ""),
  );
  const rewind = mayApprove && run.isLatest && !answered ? setTarget : undefined;
  const halt =
    run.halt.type === "work" ? run.halt.retry?.problem : "problem" in run.halt ? run.halt.problem : undefined;
  return (
    <Page>
      <LinkButton
        variant="ghost"
        size="sm"
        icon={ArrowLeft}
        href={`/inbox?conversation=${run.conversationId}`}
        className="-mb-3 -ml-2 self-start"
      >
        {t("back")}
      </LinkButton>
      <PageHeader
        title={run.subject || t("noSubject")}
        description={[
          run.address,
          format.dateTime(run.createdAt),
          trial && t("flow", { name: trial.definition.name, version: trial.version ?? 0 }),
        ]
          .filter(Boolean)
          .join(" · ")}
        actions={
          <>
            <RungBadge rung={run.rung} />
            <Badge tone={working ? "accent" : "neutral"}>{t(`status.${run.status}`)}</Badge>
          </>
        }
      />
      {!run.isLatest && <Note title={t("replaced")} />}
      {run.decision && <DecisionSummary decision={run.decision} />}
      <Totals calls={run.calls} />
      {trial && (
        <Fold label={t("mail")}>
          <Quote>{trial.mail.text}</Quote>
        </Fold>
      )}
      <ol aria-label={t("steps")}>
        {run.steps.map((step, position) => (
          // A step's place is its identity, since a flow can pass it twice.
          <Step
            key={position}
            runId={runId}
            step={step}
            position={position}
            request={step.request === undefined ? undefined : run.decision?.requests[step.request]}
            trial={trial?.steps[position]}
            flow={trial?.definition}
            rewind={rewind}
          />
        ))}
      </ol>
      {run.status !== "superseded" && <ProblemNote tone="warning" problem={halt} />}
      {run.calls.length > 0 && <ModelCalls calls={run.calls} />}
      <HelpLink help="reference/tracing#a-runs-timeline" className="self-center" />
      {target && <RewindDialog runId={runId} target={target} close={() => setTarget(undefined)} />}
    </Page>
  );
}
