"use client";

import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Badge, Button, cn } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Fold, Measures, Quote, type Timeline } from "./parts.tsx";
import { RewindButton, type RewindTarget } from "./rewind.tsx";

type AgentEvent = Timeline["steps"][number]["events"][number];

interface EventsProps {
  runId: string;
  events: AgentEvent[];
  rewind: ((target: RewindTarget) => void) | undefined;
}

export function AgentEvents({ runId, events, rewind }: EventsProps) {
  const t = useMessages();
  const turns = events.filter(({ rewindable }) => rewindable);
  // A call that never ran has no result to show its arguments.
  const answered = new Set(
    events.flatMap((event) => (event.type === "result" || event.type === "request" ? event.call : [])),
  );
  return (
    <ol className="overflow-hidden rounded-xl border bg-surface pb-2.5 text-sm shadow-card">
      {events
        .filter(({ type }) => type !== "end" && type !== "started")
        .map((event) => {
          const name = event.worker ? t("event.worker") : t("event.turn", { number: turns.indexOf(event) + 1 });
          return (
            <li
              key={event.id}
              className={cn(
                "wrap-anywhere flex flex-col gap-1 px-3 pt-1.5",
                event.worker && "pl-8",
                event.rewindable && "not-first:mt-2.5 not-first:border-t",
              )}
            >
              {event.type === "turn" ? (
                <>
                  <div className="flex min-h-7 items-center gap-1">
                    <h3 className="mr-auto shrink-0 font-medium text-xs">{name}</h3>
                    <Measures latency={event.latency} usage={event.spent?.usage} />
                    {rewind && event.rewindable && (
                      <RewindButton name={name} onClick={() => rewind({ name, eventId: event.id })} />
                    )}
                  </div>
                  {event.reasoning && (
                    <Fold label={t("event.reasoning")} open={event.reasoning.length < 400}>
                      <p className="whitespace-pre-wrap text-muted italic">{event.reasoning}</p>
                    </Fold>
                  )}
                  {event.text && <p className="whitespace-pre-wrap">{event.text}</p>}
                  {event.calls
                    .filter(({ id }) => !answered.has(id))
                    .map(({ id, name, input }) => (
                      <Fold key={id} label={<CallName name={name} input={input} />}>
                        <Quote code>{input}</Quote>
                      </Fold>
                    ))}
                </>
              ) : (
                <div className="flex items-start justify-between gap-3 [&>:first-child]:grow [&>:last-child]:mt-0.5 [&>:last-child]:max-w-2/5 [&>:last-child]:shrink-0">
                  <div className="min-w-0">
                    <Happening runId={runId} event={event} />
                  </div>
                  <Measures latency={event.latency} usage={event.spent?.usage} />
                </div>
              )}
            </li>
          );
        })}
    </ol>
  );
}

function Happening({ runId, event }: { runId: string; event: AgentEvent }) {
  const t = useMessages();
  const say = useProblem();
  switch (event.type) {
    case "result":
      return <ToolResult runId={runId} event={event} />;
    case "request":
      return (
        <Fold open label={t(event.tool ? "event.asksApproval" : "event.asks", { tool: event.name })}>
          <Quote code>{JSON.stringify(event.input, null, 2)}</Quote>
        </Fold>
      );
    case "decision":
      return (
        <p className="text-person">
          {t(event.approved ? (event.input ? "event.edited" : "event.approved") : "event.denied", {
            name: event.by.name,
          })}{" "}
          {event.note}
        </p>
      );
    case "rewind":
      return (
        <p className="text-person">
          {t("event.rewound", { name: event.by.name })} {event.note}
        </p>
      );
    case "summary":
      return (
        <Fold label={t("event.summary")}>
          <Quote>{event.text}</Quote>
        </Fold>
      );
    case "review":
      if (event.objections.length === 0) return <p className="text-success">{t("event.reviewed")}</p>;
      return (
        <p className="text-warning">
          {[t("event.objects"), ...event.objections.map((one) => say(one).message)].join(" ")}
        </p>
      );
    case "model-failure":
      return <p className="text-danger">{say(event.problem).message}</p>;
    default:
      return null;
  }
}

function ToolResult({ runId, event }: { runId: string; event: Extract<AgentEvent, { type: "result" }> }) {
  const t = useMessages();
  const [whole, setWhole] = useState(false);
  const { data, loading } = useOperation("getToolResult", { runId, eventId: event.id }, { enabled: whole });
  const { name, input, failed, action, length = 0 } = event;
  const text = data?.text ?? event.text;
  const mark = action === "unclear" || action === "denied" ? action : failed && "failed";
  const label = (
    <>
      <CallName name={name} input={JSON.stringify(input) ?? ""} />
      {mark && <Badge tone={mark === "failed" ? "danger" : "warning"}>{t(`event.mark.${mark}`)}</Badge>}
    </>
  );
  return (
    <Fold label={label} open={Boolean(mark)}>
      <p className="text-muted text-xs">{t("event.arguments")}</p>
      <Quote code>{typeof input === "string" ? input : JSON.stringify(input, null, 2)}</Quote>
      <p className="text-muted text-xs">{t("event.result")}</p>
      <Quote code>{text}</Quote>
      {length > text.length && (
        <Button size="sm" pending={loading} onClick={() => setWhole(true)}>
          {t("event.whole", { length })}
        </Button>
      )}
    </Fold>
  );
}

function CallName({ name, input }: { name: string; input: string }) {
  return (
    <span className="min-w-0 truncate font-mono text-xs leading-5">
      <span className="font-medium text-ink">{name}</span> {input.slice(0, 200)}
    </span>
  );
}
