import { type EdgeProps, getSmoothStepPath, Handle, type NodeProps, Position } from "@xyflow/react";
import { CircleAlert, Mail, Plus, TriangleAlert } from "lucide-react";
import { createContext, memo, useContext } from "react";
import { useFormat, useMessages, usePhrase, useProblem } from "@/app/_i18n/index.ts";
import { Badge, cn, RungBadge } from "@/app/_ui/index.ts";
import { stepKind } from "@/lib/steps/kinds.ts";
import type { CardNode, ExitNode, Wire } from "./diagram.ts";
import { KindIcon } from "./kind-icon.tsx";
import { messages } from "./messages.ts";

export const EditableContext = createContext(false);

/** Where a wire ends. It cannot be seen or grabbed. */
function Anchor({ type }: { type: "source" | "target" }) {
  const position = type === "source" ? Position.Bottom : Position.Top;
  return <Handle type={type} position={position} isConnectable={false} className="invisible size-0 min-h-0 min-w-0" />;
}

function Start() {
  const t = useMessages(messages);
  return (
    <div className="flex h-full justify-center">
      <span className="flex items-center gap-2 rounded-full bg-ink px-4 font-medium text-sm text-surface">
        <Mail aria-hidden className="size-4" />
        {t("start")}
      </span>
      <Anchor type="source" />
    </div>
  );
}

const CardFace = memo(function CardFace({ data, selected }: Pick<NodeProps<CardNode>, "data" | "selected">) {
  const { name, kind, summary, rungs, problem, mails, change, light } = data;
  const t = useMessages(messages);
  const phrase = usePhrase();
  const format = useFormat();
  const say = useProblem();
  const title = stepKind(kind)?.title;
  const broken = problem?.severity === "error";
  const Alert = broken ? CircleAlert : TriangleAlert;
  return (
    <>
      <Anchor type="target" />
      <button
        type="button"
        tabIndex={-1}
        aria-pressed={selected}
        data-step={name}
        data-light={light}
        className={cn(
          "flex size-full flex-col overflow-hidden rounded-xl border border-line-strong/80 bg-raised text-left shadow-card outline-offset-3 hover:border-muted in-data-connecting:hover:border-accent in-data-connecting:hover:ring-3 in-data-connecting:hover:ring-accent/30",
          broken && "border-danger/60",
          change && "border-success ring-3 ring-success/20",
          light === "dimmed" && "border-dashed bg-canvas shadow-none grayscale",
          (selected || light === "lit") && "border-accent ring-3 ring-accent/20 hover:border-accent",
        )}
      >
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
              "mt-auto flex h-11 w-full items-center gap-2 px-3 text-xs leading-4",
              broken ? "bg-danger-soft text-danger" : "bg-warning-soft text-warning",
            )}
          >
            <Alert aria-hidden className="size-3.5 shrink-0" />
            <span className="wrap-anywhere line-clamp-2">
              {problem.code === "model-text-waits" ? t("mayWait") : say(problem).message}
            </span>
          </span>
        )}
      </button>
      <Anchor type="source" />
    </>
  );
});

/** The face is apart so that a card that is only moving is not rendered again. */
function Card({ data, selected }: NodeProps<CardNode>) {
  return <CardFace data={data} selected={selected} />;
}

function Exit({ data: { from, label, open, mails, light } }: NodeProps<ExitNode>) {
  const t = useMessages(messages);
  const phrase = usePhrase();
  const format = useFormat();
  const editable = useContext(EditableContext);
  const { step } = from;
  const action =
    step === null ? t("addAtStart") : label ? t("addOn", { step, exit: phrase(label) }) : t("addAfter", { step });
  return (
    <div className="flex h-full flex-col items-center">
      <Anchor type="target" />
      {label && (
        <span
          title={phrase(label)}
          className={cn(
            "flex h-[22px] max-w-[150px] shrink-0 items-center gap-1.5 rounded-full border border-line-strong bg-surface px-2 font-medium text-xs",
            light === "lit" && "border-accent bg-accent-soft text-accent",
            light === "dimmed" && "border-dashed bg-canvas text-muted",
          )}
        >
          <span className="truncate">{phrase(label)}</span>
          {mails !== undefined && <span className="font-normal text-muted tabular-nums">{format.number(mails)}</span>}
        </span>
      )}
      <span className={cn("w-[1.5px] grow", light === "lit" ? "bg-accent" : "bg-line-strong")} />
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={editable}
        className="size-6 transform-[translateX(-50%)] bg-transparent"
      >
        {editable && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={action}
            title={t("plusHint")}
            className={cn(
              "relative flex size-6 items-center justify-center rounded-full border border-line-strong bg-surface text-muted before:absolute before:-inset-2 hover:border-accent hover:bg-accent hover:text-on-accent in-data-drop:scale-150 in-data-drop:border-accent in-data-drop:bg-accent in-data-drop:text-on-accent",
              (open === "first" || light === "lit") && "border-accent text-accent",
            )}
          >
            <Plus aria-hidden className="size-3.5" />
          </button>
        )}
      </Handle>
      {open && (editable || open !== "first") && (
        <span
          className={cn(
            "pointer-events-none absolute top-full mt-1 whitespace-nowrap text-muted",
            open === "first" ? "text-sm" : "text-[11px] leading-4",
          )}
        >
          {t(open)}
        </span>
      )}
    </div>
  );
}

/** A wire turns just above its target, in the gutter between two rows. One that leads back up goes round the side. */
function WirePath({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<Wire>) {
  const back = targetY < sourceY;
  const turn = back ? { centerX: Math.max(sourceX, targetX) + 140, offset: 13 } : { centerY: targetY - 14, offset: 4 };
  const [path] = getSmoothStepPath({ sourceX, sourceY, targetX, targetY, borderRadius: 10, ...turn });
  return (
    <g fill="none" strokeWidth={1.5} className={data?.light === "lit" ? "stroke-accent" : "stroke-line-strong"}>
      <path d={path} strokeDasharray={back ? "5 4" : undefined} />
      {data?.arrow && (
        <path d={`M${targetX - 4} ${targetY - 6}l4 5l4 -5`} strokeLinecap="round" strokeLinejoin="round" />
      )}
    </g>
  );
}

export const NODE_TYPES = { start: Start, card: Card, exit: Exit };
export const EDGE_TYPES = { wire: WirePath };
