"use client";

import type { Asked } from "#engine/decision/reading.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { TrialStep } from "#engine/flow/trial.ts";
import { sorts, stepKind } from "#engine/steps/kinds.ts";
import { usePhrase, useProblem } from "@/app/_i18n/index.ts";
import { Badge, Facts, RungBadge } from "@/app/_ui/index.ts";
import { exitsOf } from "../../flows/_graph/exits.ts";
import { AgentEvents } from "./agent-events.tsx";
import { useMessages } from "./messages.ts";
import { Fold, Measures, Quote, type Timeline } from "./parts.tsx";
import { RewindButton, type RewindTarget } from "./rewind.tsx";

interface StepProps {
  runId: string;
  step: Timeline["steps"][number];
  position: number;
  /** The one whose branch it belongs to, where the mail makes several. */
  request: Asked | undefined;
  trial: TrialStep | undefined;
  /** The flow as it was for this run. */
  flow: Flow | undefined;
  rewind: ((target: RewindTarget) => void) | undefined;
}

export function Step({ runId, step, position, request, trial, flow, rewind }: StepProps) {
  const t = useMessages();
  const phrase = usePhrase();
  const say = useProblem();
  const title = stepKind(step.kind)?.title;
  const sorted = sorts(step) && step.outcome;
  const condition = !sorted && flow?.steps[step.step];
  const branch = condition && exitsOf(condition).find(({ outcome }) => outcome === step.outcome)?.label;
  const facts = [
    ...(branch ? [[t("step.branch"), phrase(branch)]] : []),
    ...(sorted
      ? [
          [
            t("category"),
            (step.reading?.requests ?? [step]).map(({ category }) => category ?? t("step.otherwise")).join(" + "),
          ],
        ]
      : []),
    ...(typeof step.detail?.keyword === "string" ? [[t("step.keyword"), step.detail.keyword]] : []),
    ...Object.entries(trial?.input ?? {}).map(([path, value]) => [path, value ?? "–"]),
    ...(sorted ? [] : (trial?.output ?? [])).map(({ path, value }) => [`→ ${path}`, value]),
  ];
  const draft = trial?.draft;
  return (
    <li className="group/step relative flex gap-3 pb-6 last:pb-0">
      <span aria-hidden className="absolute inset-y-0 left-3 w-px bg-line group-last/step:hidden" />
      <span
        aria-hidden
        className="relative mt-0.5 flex size-6 shrink-0 items-center justify-center rounded-full border bg-surface font-medium text-muted text-xs"
      >
        {position + 1}
      </span>
      <div className="flex min-w-0 grow flex-col gap-2">
        <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1">
          <h2 className="wrap-anywhere font-semibold">
            {title ? phrase(title) : step.kind} <span className="ml-1 font-normal text-muted text-sm">{step.step}</span>
          </h2>
          <RungBadge rung={step.rung} />
          {step.request !== undefined && (
            <Badge className="max-w-full">
              <span className="truncate">
                {[t("step.request", { number: step.request + 1 }), request?.category].filter(Boolean).join(" · ")}
              </span>
            </Badge>
          )}
          <span className="ml-auto flex items-center gap-1">
            <Measures usage={step.usage} />
            {rewind && <RewindButton name={step.step} onClick={() => rewind({ name: step.step, position })} />}
          </span>
        </div>
        {facts.length > 0 && (
          <Facts of={facts} className="wrap-anywhere grid-cols-[fit-content(45%)_1fr] gap-y-0.5 text-sm" />
        )}
        {step.events.length > 0 && <AgentEvents runId={runId} events={step.events} rewind={rewind} />}
        {draft && (
          <Fold open label={t("step.draft", { kind: draft.kind, to: draft.to, status: draft.status ?? "" })}>
            <Quote>{draft.text}</Quote>
            {draft.hold && <p className="text-muted">{say(draft.hold).message}</p>}
          </Fold>
        )}
      </div>
    </li>
  );
}
