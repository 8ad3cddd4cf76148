import { type EdgeProps, getSmoothStepPath, Handle, type NodeProps, Position } from "@xyflow/react";
import { Bot, Mail, Plus, UserRound } from "lucide-react";
import { useContext } from "react";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { Card } from "./card.tsx";
import type { ExitNode, Wire } from "./diagram.ts";
import { useMessages } from "./messages.ts";
import { Anchor, CanvasMode } from "./shared.tsx";

function Start() {
  const t = useMessages();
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

function Exit({ data: { from, label, caption, switchedTo, mails, light } }: NodeProps<ExitNode>) {
  const t = useMessages();
  const phrase = usePhrase();
  const format = useFormat();
  const { editable, far } = useContext(CanvasMode);
  const { step } = from;
  const action =
    step === null ? t("addAtStart") : label ? t("addOn", { step, exit: phrase(label) }) : t("addAfter", { step });
  return (
    <div className="flex h-full flex-col items-center">
      <Anchor type="target" />
      {label && !far && (
        <span
          title={phrase(label)}
          className={cn(
            "flex h-[22px] max-w-[150px] shrink-0 items-center gap-1.5 rounded-full border border-line-strong bg-surface px-2 font-medium text-xs",
            switchedTo === "agent" && "border-agent/50 bg-agent-soft text-agent",
            switchedTo === "person" && "border-person/50 bg-person-soft text-person",
            light === "lit" && "border-accent bg-accent-soft text-accent",
            light === "dimmed" && "border-dashed bg-canvas text-muted",
          )}
        >
          {switchedTo === "agent" && <Bot aria-hidden className="size-3.5 shrink-0" />}
          {switchedTo === "person" && <UserRound aria-hidden className="size-3.5 shrink-0" />}
          <span className="truncate">{phrase(label)}</span>
          {mails !== undefined && <span className="font-normal text-muted tabular-nums">{format.number(mails)}</span>}
        </span>
      )}
      <span className={cn("grow", light === "lit" ? "w-0.5 bg-accent" : "w-[1.5px] bg-line-strong", far && "w-1.5")} />
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={editable}
        className="-ml-3 transform-none! size-6 bg-transparent!"
      >
        {editable && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={action}
            title={t("plusHint")}
            className={cn(
              !far && "relative before:absolute before:-inset-2",
              "flex size-6 items-center justify-center rounded-full border border-line-strong bg-surface text-muted hover:border-accent hover:bg-accent hover:text-on-accent in-data-drop:scale-150 in-data-drop:border-accent in-data-drop:bg-accent in-data-drop:text-on-accent",
              (caption === "first" || light === "lit") && "border-accent text-accent",
            )}
          >
            {!far && <Plus aria-hidden className="size-3.5" />}
          </button>
        )}
      </Handle>
      {caption && !far && (editable || caption !== "first") && (
        <span
          className={cn(
            "pointer-events-none absolute top-full mt-0.5 whitespace-nowrap bg-canvas px-1 text-muted",
            caption === "first" ? "text-sm" : "text-[11px] leading-4",
            caption === "unanswered" && "font-medium text-warning",
          )}
        >
          {t(caption)}
        </span>
      )}
    </div>
  );
}

/** A wire turns just above its target, in the gutter between two rows. One that leads back up goes round the side. */
function WirePath({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<Wire>) {
  const { far } = useContext(CanvasMode);
  const back = targetY < sourceY;
  const turn = back ? { centerX: Math.min(sourceX, targetX) - 140, offset: 13 } : { centerY: targetY - 14, offset: 4 };
  const [path] = getSmoothStepPath({ sourceX, sourceY, targetX, targetY, borderRadius: 10, ...turn });
  return (
    <g
      fill="none"
      strokeWidth={far ? 6 : data?.light === "lit" ? 2 : 1.5}
      className={data?.light === "lit" ? "stroke-accent" : "stroke-line-strong"}
    >
      <path d={path} strokeDasharray={back || data?.off ? "5 4" : undefined} />
      {data?.arrow && !far && (
        <path d={`M${targetX - 4} ${targetY - 6}l4 5l4 -5`} strokeLinecap="round" strokeLinejoin="round" />
      )}
    </g>
  );
}

export const NODE_TYPES = { start: Start, card: Card, exit: Exit };
export const EDGE_TYPES = { wire: WirePath };
