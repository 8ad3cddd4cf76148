import type { Run } from "#core/runs/schema.ts";
import { shownDecision } from "#core/runs/shown.ts";
import { openRequests } from "#engine/decision/decide.ts";
import { problemOf, type TraceEntry } from "#engine/flow/run-state.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { AgentEvent } from "#features/agent/schema.ts";
import { clip } from "#platform/base/text.ts";
import type { ModelCall } from "#platform/models/schema.ts";

export interface Span {
  runId: string;
  /** Unique within its run. Ids are made from it, so a span that is sent twice is the same span. */
  key: string;
  parent?: string;
  name: string;
  /** A call to another service. */
  client?: boolean;
  start: number;
  end: number;
  /** The failure's code. */
  error?: string | undefined;
  attributes: Record<string, string | number | null | undefined>;
}

interface RunRecord {
  run: Run;
  flowName: string;
  link: string;
  calls: ModelCall[];
  events: { visit: number; event: AgentEvent }[];
  /** What went out when the run rested earlier. */
  sent: { steps: number; calls: number };
  /** Given only where content may be exported. Without it no span holds an address or anybody's text. */
  mail: Mail | undefined;
}

const ROOT = "run";
const LONGEST_CONTENT = 8000;

/** A run as spans, by the GenAI conventions: its steps, and under them the model's and the tools' calls. */
export function spansOf(record: RunRecord): Span[] {
  const { run, sent } = record;
  const steps = run.state.trace.flatMap((entry, visit) => (visit < sent.steps ? [] : stepSpans(record, entry, visit)));
  const placed = new Set(steps.map(({ key }) => key));
  const others = record.calls
    .slice(sent.calls)
    .flatMap((call) => (placed.has(call.id) ? [] : callSpan(call, run.id, ROOT)));
  return sent.steps > 0 ? [...steps, ...others] : [rootSpan(record, [...steps, ...others]), ...steps, ...others];
}

function rootSpan({ run, flowName, link, mail }: RunRecord, inside: Span[]): Span {
  const decision = shownDecision(run);
  return {
    runId: run.id,
    key: ROOT,
    name: `invoke_workflow ${flowName}`,
    ...spanning(run.createdAt, inside),
    attributes: {
      "gen_ai.operation.name": "invoke_workflow",
      "gen_ai.workflow.name": flowName,
      "gen_ai.conversation.id": run.conversationId,
      "session.id": run.conversationId,
      "sortroom.run.url": link,
      "sortroom.run.status": run.status,
      "sortroom.mailbox.id": run.mailboxId,
      "sortroom.category": run.category,
      "sortroom.rung": run.rung,
      "sortroom.route": decision?.route,
      "sortroom.route.cause": decision?.cause,
      "sortroom.requests": decision?.requests.length,
      "sortroom.requests.open": decision && openRequests(decision).length,
      // The model's own words, which may repeat the mail's.
      "sortroom.route.reason": mail && decision?.reason,
      "sortroom.handover": run.status === "person" ? problemOf(run)?.code : undefined,
      "gen_ai.input.messages": mail && messages("user", [text(`${mail.subject}\n\n${mail.newText}`)]),
    },
  };
}

function stepSpans({ run, calls, events, sent, mail }: RunRecord, entry: TraceEntry, visit: number): Span[] {
  const key = `step ${visit}`;
  const all = events.flatMap((row) => (row.visit === visit ? row.event : []));
  // What came before a rewind belongs to the run that it was copied from.
  const own = all.slice(all.findLastIndex(({ type }) => type === "rewind") + 1);
  // A call names its step, but not which visit to it, so the last visit stands for all.
  const isLastVisit = run.state.trace.findLastIndex(({ step }) => step === entry.step) === visit;
  const ownCalls = isLastVisit ? calls.slice(sent.calls).filter(({ step }) => step === entry.step) : [];
  const inside = [
    ...ownCalls.map((call) => callSpan(call, run.id, key, mail && turnOf(call, own))),
    ...own.flatMap((event, at) =>
      event.type === "result"
        ? { ...toolSpan(event, Boolean(mail)), runId: run.id, key: `${key} ${at}`, parent: key }
        : [],
    ),
  ];
  const agent = stepKind(entry.kind)?.tone === "agent" && {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": entry.step,
  };
  const attributes = {
    ...agent,
    "sortroom.step": entry.step,
    "sortroom.step.kind": entry.kind,
    "sortroom.outcome": entry.outcome,
    "sortroom.rung": entry.rung,
  };
  const name = `${agent ? "invoke_agent" : entry.kind} ${entry.step}`;
  return [
    { runId: run.id, key, parent: ROOT, name, ...spanning(Math.max(entry.at, run.createdAt), inside), attributes },
    ...inside,
  ];
}

type Turn = Extract<AgentEvent, { type: "turn" }>;

/** A turn holds no call's id, but it holds that call's measurements. */
function turnOf({ latency, inputTokens }: ModelCall, events: AgentEvent[]): Turn | undefined {
  return events.find(
    (event): event is Turn =>
      event.type === "turn" && event.latency === latency && event.spent?.usage.inputTokens === (inputTokens ?? 0),
  );
}

function callSpan(call: ModelCall, runId: string, parent: string, turn?: Turn): Span {
  const [provider, ...rest] = call.model.split(":");
  const model = rest.join(":");
  const said = turn && [
    ...(turn.reasoning ? [{ ...text(turn.reasoning), type: "reasoning" }] : []),
    ...(turn.text ? [text(turn.text)] : []),
    ...turn.calls.map(({ id, name, input }) => ({
      type: "tool_call",
      id,
      name,
      arguments: clip(input, LONGEST_CONTENT),
    })),
  ];
  return {
    runId,
    key: call.id,
    parent,
    name: `chat ${model}`,
    client: true,
    start: call.at,
    end: call.at + (call.latency ?? 0),
    error: call.status === "ok" ? undefined : call.status,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": provider,
      "gen_ai.request.model": model,
      "gen_ai.usage.input_tokens": call.inputTokens,
      "gen_ai.usage.output_tokens": call.outputTokens,
      "gen_ai.usage.cost": call.cost,
      "gen_ai.output.messages":
        said && messages("assistant", said, { finish_reason: turn.calls.length > 0 ? "tool_call" : "stop" }),
      "sortroom.purpose": call.purpose,
    },
  };
}

function toolSpan(result: Extract<AgentEvent, { type: "result" }>, content: boolean) {
  // A call that failed may name a tool that the model made up, out of anything that it read.
  const name = content || !result.failed || /^[a-z_-]{1,64}$/i.test(result.name) ? result.name : "unknown";
  return {
    name: `execute_tool ${name}`,
    start: result.at - (result.latency ?? 0),
    end: result.at,
    error: result.failed ? "tool-failed" : result.action === "unclear" ? "tool-outcome-unclear" : undefined,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.id": result.call,
      "gen_ai.tool.call.arguments": content ? clip(JSON.stringify(result.input) ?? "", LONGEST_CONTENT) : undefined,
      "gen_ai.tool.call.result": content ? clip(result.text, LONGEST_CONTENT) : undefined,
      "sortroom.tool.action": result.action,
    },
  };
}

function spanning(time: number, inside: Span[]) {
  return {
    start: Math.min(time, ...inside.map(({ start }) => start)),
    end: Math.max(time, ...inside.map(({ end }) => end)),
  };
}

function text(content: string) {
  return { type: "text", content: clip(content, LONGEST_CONTENT) };
}

function messages(role: string, parts: object[], more = {}): string {
  return JSON.stringify([{ role, parts, ...more }]);
}
