import { ChevronRight } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useFormat } from "@/app/_i18n/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { useCost } from "../insights/_overview/report.ts";
import type { View } from "../insights/view-choice.tsx";
import { Advice } from "./advice.tsx";
import { Evidence } from "./evidence.tsx";
import { useMessages } from "./messages.ts";
import { RouteBar } from "./route-bar.tsx";
import { RouteSwitch, type Wish } from "./switch.tsx";
import type { Flow, Topic } from "./topic.ts";

export const COLUMNS =
  "grid grid-cols-[2fr_3fr_4fr_3fr] items-start gap-x-4 gap-y-3 @4xl:gap-y-1.5 @4xl:grid-cols-[minmax(0,2fr)_3.5rem_minmax(0,3fr)_4rem_5.5rem_4.5rem_14rem]";
const WHOLE_WIDTH = "@max-4xl:col-span-full";

type RowProps = { flow: Flow; topic: Topic; view: View; onSwitch(wish: Wish): void };

export function Row({ flow, topic, view, onSwitch }: RowProps) {
  const t = useMessages();
  const format = useFormat();
  const cost = useCost();
  const [open, setOpen] = useState(false);
  const id = useId();
  const { mails, reviewed, changed, medianReply } = topic;
  const name = topic.category ?? t("noneOfThese");
  return (
    <li aria-label={name} className="border-t px-4 py-3.5 text-sm">
      <div className={COLUMNS}>
        <h3 className={cn(WHOLE_WIDTH, "@max-4xl:-order-2 min-w-0")}>
          <button
            type="button"
            aria-expanded={open}
            aria-controls={open ? id : undefined}
            onClick={() => setOpen(!open)}
            className="-ml-1 flex w-full items-start gap-1 rounded text-left font-medium hover:text-accent"
          >
            <ChevronRight aria-hidden className={cn("mt-0.5 size-4 shrink-0 text-muted", open && "rotate-90")} />
            <span className="wrap-anywhere min-w-0">{name}</span>
          </button>
        </h3>
        <Cell label={t("column.mails")}>{format.number(mails)}</Cell>
        <div className={cn(WHOLE_WIDTH, "@max-4xl:-order-1 @4xl:pt-1.5 @4xl:pl-2")}>
          <RouteBar {...topic} />
        </div>
        <Cell label={t("column.changed")} note={reviewed > 0 && t("outOf", { count: reviewed })}>
          {reviewed > 0 && format.percent(changed / reviewed)}
        </Cell>
        <Cell label={t("column.cost")}>{mails > 0 && cost(topic, mails)}</Cell>
        <Cell label={t("column.time")}>{medianReply !== null && format.duration(medianReply)}</Cell>
        <div className={cn(WHOLE_WIDTH, "@4xl:-mt-1 @4xl:pl-2")}>
          <RouteSwitch flow={flow} topic={topic} onSwitch={onSwitch} />
        </div>
        <Advice flow={flow} topic={topic} onSwitch={onSwitch} />
      </div>
      {open && <Evidence id={id} flow={flow} topic={topic} view={view} />}
    </li>
  );
}

function Cell({ label, note, children }: { label: string; note?: string | false; children: ReactNode }) {
  return (
    <p className="min-w-0 @4xl:text-right tabular-nums">
      <span className="@4xl:sr-only block text-muted text-xs">{label} </span>
      {children || <span className="text-muted">–</span>}
      {note && <span className="block text-muted text-xs"> {note}</span>}
    </p>
  );
}
