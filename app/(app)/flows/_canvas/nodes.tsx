import { type EdgeProps, getSmoothStepPath, Handle, type NodeProps, Position } from "@xyflow/react";
import { Bot, ChevronDown, ChevronRight, Mail, Plus, UserRound } from "lucide-react";
import { useContext } from "react";
import type { Phrase } from "#platform/base/phrase.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { Card } from "./card.tsx";
import type { ExitNode, Wire } from "./diagram.ts";
import { useMessages } from "./messages.ts";
import { Anchor, CanvasMode, UNZOOMED } from "./shared.tsx";

function Start() {
  const t = useMessages();
  const { overview } = useContext(CanvasMode);
  return (
    <div className="flex h-full items-end justify-center">
      <span
        className={cn(
          "flex items-center gap-2 whitespace-nowrap rounded-full bg-ink font-medium text-surface",
          overview ? [UNZOOMED, "h-5 px-2 text-[11px]"] : "h-full px-4 text-sm",
        )}
      >
        {!overview && <Mail aria-hidden className="size-4" />}
        {t("start")}
      </span>
      <Anchor type="source" />
    </div>
  );
}

/** A branch's name, which also folds it. In the overview it grows upwards, into the gap under its card. */
function Label({ label, switchedTo, mails, light, room, head, folded }: ExitNode["data"] & { label: Phrase }) {
  const t = useMessages();
  const text = usePhrase()(label);
  const format = useFormat();
  const { overview } = useContext(CanvasMode);
  const Pill = head ? "button" : "span";
  const Chevron = folded ? ChevronRight : ChevronDown;
  const folding = {
    type: "button",
    tabIndex: -1,
    "data-fold": true,
    "data-label": true,
    "aria-expanded": !folded,
  } as const;
  return (
    // It is centred if it fits, and else reaches out to the side that has more room.
    <span
      className={cn(
        "justify-center-safe pointer-events-none flex h-[22px] shrink-0 items-end",
        room.left > room.right && "[direction:rtl] *:[direction:ltr]",
      )}
      style={{ width: 2 * Math.min(room.left, room.right) }}
    >
      <Pill
        {...(head && folding)}
        style={{ maxWidth: `calc(${room.left + room.right}px / var(--unzoom))` }}
        title={head ? t(folded ? "unfold" : "fold", { branch: text }) : text}
        className={cn(
          "pointer-events-auto flex shrink-0 items-center rounded-full border border-line-strong bg-surface font-medium",
          overview ? [UNZOOMED, "h-4 gap-0.5 px-1 text-[11px] leading-[14px]"] : "h-[22px] gap-1.5 px-2 text-xs",
          head && "hover:border-muted",
          switchedTo === "agent" && "border-agent/50 bg-agent-soft text-agent",
          switchedTo === "person" && "border-person/50 bg-person-soft text-person",
          light === "lit" && "border-accent bg-accent-soft text-accent",
          light === "dimmed" && "border-dashed bg-canvas text-muted",
        )}
      >
        {switchedTo === "agent" && <Bot aria-hidden className="size-3.5 shrink-0" />}
        {switchedTo === "person" && <UserRound aria-hidden className="size-3.5 shrink-0" />}
        <span className="truncate">{text}</span>
        {mails !== undefined && (
          <span className={overview ? "sr-only" : "font-normal text-muted tabular-nums"}>{format.number(mails)}</span>
        )}
        {head && !overview && <Chevron aria-hidden className="-mx-0.5 size-3 shrink-0 text-muted" />}
      </Pill>
    </span>
  );
}

function Exit({ data }: NodeProps<ExitNode>) {
  const { from, label, caption, light, folded } = data;
  const t = useMessages();
  const phrase = usePhrase();
  const { editable, overview, far } = useContext(CanvasMode);
  const { step } = from;
  const action =
    step === null ? t("addAtStart") : label ? t("addOn", { step, exit: phrase(label) }) : t("addAfter", { step });
  return (
    <div className="flex h-full flex-col items-center">
      <Anchor type="target" />
      {label && !far && <Label {...data} label={label} />}
      <span className={cn("grow", light === "lit" ? "w-0.5 bg-accent" : "w-[1.5px] bg-line-strong", far && "w-1.5")} />
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={editable && !folded}
        className="-ml-3 transform-none! size-6 bg-transparent!"
      >
        {/* Both are one element, which keeps the focus as the branch folds. */}
        {folded ? (
          <button
            type="button"
            tabIndex={-1}
            data-fold
            aria-label={`${t("unfold", { branch: label ? phrase(label) : "" })}: ${t("folded", { steps: folded.steps })}`}
            className={cn(
              "pointer-events-auto absolute top-0 left-1/2 -translate-x-1/2 whitespace-nowrap rounded-md border border-line-strong bg-raised font-medium shadow-[2px_2px_0_var(--color-line-strong)] hover:border-muted",
              overview ? [UNZOOMED, "px-1 text-[11px] leading-4"] : "h-6 px-2 text-xs",
              folded.problem === "error" && "border-danger/60 bg-danger-soft text-danger",
              folded.problem === "warning" && "bg-warning-soft text-warning",
            )}
          >
            {t("folded", { steps: folded.steps })}
          </button>
        ) : (
          editable && (
            <button
              type="button"
              tabIndex={-1}
              aria-label={action}
              title={t("plusHint")}
              className={cn(
                !far && "relative before:absolute before:-inset-2",
                "flex size-6 items-center justify-center rounded-full border border-line-strong bg-surface text-muted hover:border-accent hover:bg-accent hover:text-on-accent in-data-drop:scale-150 in-data-drop:border-accent in-data-drop:bg-accent in-data-drop:text-on-accent",
                overview && "scale-140",
                (caption === "first" || light === "lit") && "border-accent text-accent",
              )}
            >
              {!far && <Plus aria-hidden className="size-3.5" />}
            </button>
          )
        )}
      </Handle>
      {caption && !far && (editable || caption !== "first") && (
        <span
          className={cn(
            "pointer-events-none absolute top-full mt-0.5 whitespace-nowrap bg-canvas px-1 text-muted",
            caption === "first" ? "text-sm" : "text-[11px] leading-4",
            overview && "sr-only",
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
  const { overview, far } = useContext(CanvasMode);
  const back = targetY < sourceY;
  const turn = back ? { centerX: Math.min(sourceX, targetX) - 140, offset: 13 } : { centerY: targetY - 14, offset: 4 };
  const [path] = getSmoothStepPath({ sourceX, sourceY, targetX, targetY, borderRadius: 10, ...turn });
  return (
    <g
      fill="none"
      strokeWidth={far ? 6 : (data?.light === "lit" ? 2 : 1.5) * (overview ? 2 : 1)}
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
