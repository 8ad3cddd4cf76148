import type { NodeProps } from "@xyflow/react";
import { CircleAlert, Mail, TriangleAlert } from "lucide-react";
import { useContext } from "react";
import type { FlowProblem } from "#engine/flow/check.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { clip } from "#platform/base/text.ts";
import { useFormat, usePhrase, useProblem } from "@/app/_i18n/index.ts";
import { Badge, cn, RungBadge } from "@/app/_ui/index.ts";
import type { CardNode } from "./diagram.ts";
import { KindIcon } from "./kind-icon.tsx";
import { useMessages } from "./messages.ts";
import { Anchor, CanvasMode, UNZOOMED } from "./shared.tsx";

export function Card({ data, selected }: NodeProps<CardNode>) {
  const { name, problem, change, light } = data;
  const { overview, far } = useContext(CanvasMode);
  const broken = problem?.severity === "error";
  return (
    <>
      <Anchor type="target" />
      <button
        type="button"
        tabIndex={-1}
        aria-pressed={selected}
        data-step={name}
        data-light={light}
        title={overview || far ? name : undefined}
        className={cn(
          "flex size-full flex-col rounded-xl border border-line-strong/80 bg-raised text-left shadow-card outline-offset-3 hover:border-muted in-data-connecting:hover:border-accent in-data-connecting:hover:ring-3 in-data-connecting:hover:ring-accent/30",
          far && "border-4 shadow-none",
          overview && "relative border-2",
          (far || overview) && problem && (broken ? "bg-danger-soft" : "bg-warning-soft"),
          broken && "border-danger/60",
          change && "border-success ring-3 ring-success/20",
          light === "dimmed" && "border-dashed bg-canvas shadow-none grayscale",
          (selected || light === "lit") && "border-accent ring-3 ring-accent/20 hover:border-accent",
        )}
      >
        {far ? (
          <span className="wrap-anywhere m-auto px-3 text-center font-semibold text-3xl">{clip(name, 24)}</span>
        ) : (
          <span className={overview ? "sr-only" : "contents"}>
            <Details {...data} />
          </span>
        )}
        {overview && <Name {...data} />}
      </button>
      <Anchor type="source" />
    </>
  );
}

/** The icon gives way to the name as the card shrinks. The name is drawn by a style, as the details say it already. */
function Name({ name, kind, problem }: CardNode["data"]) {
  const Alert = problem?.severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <span aria-hidden className={cn("@container absolute inset-0", UNZOOMED)}>
      <span className="flex size-full items-center justify-center gap-1 overflow-hidden px-1 @max-[4.5rem]:px-0 @max-[4.5rem]:tracking-tighter @min-[7rem]:gap-1.5">
        {problem ? (
          <Alert className={cn("size-3 shrink-0", problem.severity === "error" ? "text-danger" : "text-warning")} />
        ) : (
          <span className="@max-[5.25rem]:hidden [zoom:0.6] @min-[7rem]:[zoom:0.8]">
            <KindIcon kind={kind} />
          </span>
        )}
        <span
          data-name={name}
          className="wrap-break-word line-clamp-2 min-w-0 font-semibold text-[11px] leading-[13px] before:content-[attr(data-name)] @max-[5.25rem]:text-center @min-[7rem]:text-[13px] @min-[7rem]:leading-4"
        />
      </span>
    </span>
  );
}

function Details({ name, kind, summary, rungs, problem, mails, change }: CardNode["data"]) {
  const t = useMessages();
  const phrase = usePhrase();
  const format = useFormat();
  const say = useProblem();
  const brief = useBrief();
  const title = stepKind(kind)?.title;
  const broken = problem?.severity === "error";
  const Alert = broken ? CircleAlert : TriangleAlert;
  return (
    <>
      <span className="flex w-full items-center gap-2 px-3 pt-2.5">
        <KindIcon kind={kind} />
        <span className="min-w-0 grow leading-4">
          <span className="block truncate font-semibold text-sm leading-4">{name}</span>
          {title && !name.startsWith(phrase(title)) && (
            <span className="block truncate text-[11px] text-muted leading-3">{phrase(title)}</span>
          )}
        </span>
        {change && <Badge tone="success">{t(change)}</Badge>}
        {!change && mails !== undefined && (
          <span
            title={t("mails", { count: mails })}
            className="flex items-center gap-1 text-muted text-xs tabular-nums"
          >
            <Mail aria-hidden className="size-3" />
            <span aria-hidden>{format.number(mails)}</span>
            <span className="sr-only">{t("mails", { count: mails })}</span>
          </span>
        )}
      </span>
      <span className="wrap-anywhere mt-1.5 line-clamp-2 h-9 shrink-0 px-3 text-muted text-xs leading-[18px]">
        {summary ? phrase(summary) : t("unfinished")}
      </span>
      <span className="mt-1.5 flex h-5 shrink-0 gap-1 px-3">
        {rungs.map((rung) => (
          <RungBadge key={rung} rung={rung} />
        ))}
      </span>
      {problem && (
        <span
          title={say(problem).message}
          className={cn(
            "mt-auto flex h-11 w-full rounded-b-[11px] items-center gap-2 px-3 text-xs leading-4",
            broken ? "bg-danger-soft text-danger" : "bg-warning-soft text-warning",
          )}
        >
          <Alert aria-hidden className="size-3.5 shrink-0" />
          <span className="wrap-anywhere line-clamp-2">{brief(problem)}</span>
        </span>
      )}
    </>
  );
}

/** A card names its step already, and has room for two lines. */
function useBrief(): (problem: FlowProblem) => string {
  const t = useMessages();
  const say = useProblem();
  const phrase = usePhrase();
  return (problem) => {
    const { name, table } = problem.values ?? {};
    const code = BRIEF.find((one) => one === problem.code);
    const values = { field: phrase(problem.phrases?.field ?? ""), name: `${name}`, table: `${table}` };
    return code ? t(`problems.${code}`, values) : say(problem).message;
  };
}

const BRIEF = Object.keys(useMessages.en.problems) as (keyof typeof useMessages.en.problems)[];
