import type { FlowStep } from "#engine/flow/flow.ts";
import { outlineOf } from "#engine/flow/outline.ts";
import type { Trial, TrialDraft, TrialStep } from "#engine/flow/trial.ts";
import type { Usage } from "#platform/models/receipt.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { Badge, ProblemNote, RungBadge } from "@/app/_ui/index.ts";
import { DecisionSummary } from "../../runs/[id]/decision.tsx";
import type { Marks } from "../_canvas/diagram.ts";
import { KindIcon } from "../_canvas/kind-icon.tsx";
import { useVariableName } from "../_form/variables.tsx";
import { exitsOf, stepNamed } from "../_graph/exits.ts";
import { useMessages as useReplayMessages } from "../_replay/messages.ts";
import { useMessages } from "./messages.ts";

export function pathOf({ steps }: Trial): Marks["path"] {
  return steps.map(({ step, outcome, rung, reading, task }) => ({
    step,
    rung,
    outcome: outcome ?? undefined,
    reading: reading ?? undefined,
    task: task ?? undefined,
  }));
}

/** One mail's way through a flow: what each step used, found and cost. */
export function TrialView({ trial }: { trial: Trial }) {
  const t = useMessages();
  const format = useFormat();
  const replay = useReplayMessages();
  const { mail, halt, steps, definition, decision } = trial;
  const parts = steps.filter(({ part }) => part !== null);
  const drafts = steps.flatMap(({ draft }) => draft ?? []);
  // What the sender would get comes first. Several drafts stay each at its step.
  const answer = parts.findLast(({ draft }) => draft)?.draft ?? (drafts.length === 1 ? drafts[0] : undefined);
  function headingOf({ begins }: TrialStep) {
    if (typeof begins !== "number") return begins && t("takeOver");
    return t("request", { number: begins + 1, topic: decision?.requests[begins]?.category ?? replay("somethingElse") });
  }
  return (
    <>
      <details className="rounded-lg border bg-canvas px-3 py-2 text-sm">
        <summary className="truncate font-medium">{mail.subject || t("noSubject")}</summary>
        <p className="mt-1 text-muted text-xs">{mail.from?.address}</p>
        <p className="wrap-anywhere mt-2 whitespace-pre-wrap">{mail.text}</p>
      </details>
      <div role="status" className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <p className="grow font-semibold">{t(`outcome.${trial.outcome}`)}</p>
        <RungBadge rung={trial.rung} />
        <p className="basis-full text-muted text-xs">
          <Cost usage={trial.usage} />
        </p>
      </div>
      {decision && <DecisionSummary decision={decision} />}
      {answer && <Letter draft={answer} joint={parts.length > 1} />}
      <ol aria-label={t("path")}>
        {[...steps.entries()].map(([position, entry]) => (
          <Visit
            key={position}
            entry={entry.draft === answer ? { ...entry, draft: null } : entry}
            step={stepNamed(definition, entry.step)}
            heading={headingOf(entry)}
          />
        ))}
      </ol>
      {"problem" in halt && <ProblemNote tone="person" problem={halt.problem} className="-mt-4" />}
      {halt.type === "wait" && (
        <p className="-mt-4 text-muted text-sm">{t("until", { time: format.dateTime(halt.until) })}</p>
      )}
    </>
  );
}

function Visit({ entry, step, heading }: { entry: TrialStep; step: FlowStep | undefined; heading: string | null }) {
  const t = useMessages();
  const phrase = usePhrase();
  const format = useFormat();
  const { outcome, input, output, detail, usage, draft, part } = entry;
  const taken = exitsOf(step).find((exit) => exit.outcome === outcome)?.label;
  const outline = step && outlineOf(step);
  return (
    <li className="group grid grid-cols-[auto_minmax(0,1fr)] gap-x-3">
      {heading && (
        <p className="wrap-anywhere col-span-2 mb-2.5 border-t pt-2.5 font-medium text-muted text-xs">{heading}</p>
      )}
      <div className="flex flex-col items-center">
        <KindIcon kind={entry.kind} />
        <span className="my-1 w-px grow bg-line-strong group-last:hidden" />
      </div>
      <div className="flex min-w-0 grow flex-col gap-1.5 pb-5 text-sm">
        <div className="flex min-h-7 flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere font-medium">{entry.step}</span>
          {taken && (
            <Badge tone="accent" className="max-w-full shrink">
              <span className="truncate">{phrase(taken)}</span>
            </Badge>
          )}
          <RungBadge rung={entry.rung} className="ml-auto" />
        </div>
        {outline && !taken && !draft && !part && (
          <p className="text-muted">{phrase(outline.kind.summary(outline.settings))}</p>
        )}
        {typeof detail.keyword === "string" && (
          <p className="text-muted">{t("keyword", { keyword: detail.keyword })}</p>
        )}
        {Array.isArray(detail.missing) && (
          <p className="text-muted">{t("notFound", { names: format.list(detail.missing) })}</p>
        )}
        {detail.standIn === true && <p className="text-muted">{t("standIn")}</p>}
        {Array.isArray(detail.files) && (
          <p className="text-muted">{t("attaches", { names: format.list(detail.files) })}</p>
        )}
        <Values title={t("input")} values={Object.entries(input)} />
        <Values
          title={t("output")}
          values={output.flatMap(({ path, value }) =>
            path === "category" || value === "" ? [] : [[path, value] as const],
          )}
        />
        {part && (
          <details className="text-muted text-xs">
            <summary>{t("part")}</summary>
            <p className="wrap-anywhere mt-1.5 whitespace-pre-wrap rounded-md bg-canvas px-2.5 py-2">{part}</p>
          </details>
        )}
        {draft && <Letter draft={draft} />}
        {usage && usage.calls > 0 && (
          <p className="text-muted text-xs">
            <Cost usage={usage} />
          </p>
        )}
      </div>
    </li>
  );
}

function Values({ title, values }: { title: string; values: (readonly [path: string, value: string | null])[] }) {
  const t = useMessages();
  const nameOf = useVariableName();
  if (values.length === 0) return null;
  return (
    <div className="flex gap-2 text-xs leading-5">
      <span className="w-11 shrink-0 text-muted">{title}</span>
      <dl className="min-w-0">
        {values.map(([path, value]) => (
          <div key={path} className="wrap-anywhere">
            <dt className="inline text-muted">{nameOf({ path })}: </dt>
            <dd className={`inline ${value === null ? "text-warning" : "font-medium"}`}>{value ?? t("missing")}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Letter({ draft: { kind, to, text, hold }, joint }: { draft: TrialDraft; joint?: boolean }) {
  const t = useMessages();
  return (
    <>
      <div className="overflow-hidden rounded-lg border">
        <p className="truncate border-b bg-canvas px-3 py-1.5 text-muted text-xs">
          {joint ? t("joint", { to }) : t(`draft.${kind}`, { to })}
        </p>
        <p className="wrap-anywhere whitespace-pre-wrap px-3 py-2 empty:hidden">{text}</p>
      </div>
      <ProblemNote tone="warning" problem={hold} />
    </>
  );
}

function Cost({ usage: { calls, cost, inputTokens, outputTokens } }: { usage: Usage }) {
  const t = useMessages();
  const format = useFormat();
  if (calls === 0) return t("free");
  const price = format.money(cost);
  return [t("calls", { calls }), t("tokens", { tokens: format.number(inputTokens + outputTokens) }), price].join(" · ");
}
