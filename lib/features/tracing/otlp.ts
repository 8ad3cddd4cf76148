import { hash } from "node:crypto";
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { NoopSpanProcessor, type ReadableSpan, TracerProvider } from "@opentelemetry/sdk-trace";
import { log } from "#platform/base/log.ts";
import type { Collector } from "./collector.ts";
import type { Span } from "./spans.ts";

/** Encoded, this stays below the request size that collectors accept by default. */
const LARGEST_BATCH = 512 * 1024;

/** Throws unless the collector took the spans, or refused them in a way that no retry would change. */
export async function sendSpans(collector: Collector, spans: Span[]): Promise<void> {
  if (spans.length === 0) return;
  if (spans.length > 1 && Buffer.byteLength(JSON.stringify(spans)) > LARGEST_BATCH) {
    await sendSpans(collector, spans.slice(0, spans.length >> 1));
    return sendSpans(collector, spans.slice(spans.length >> 1));
  }
  const { url, protocol, resource } = collector;
  // An exporter never closes its sockets, and each of these sends once.
  const headers = { ...collector.headers, connection: "close" };
  const exporter = new (protocol === "http/json" ? JsonExporter : ProtobufExporter)({ url, headers });
  const error = await new Promise<Error | undefined>((resolve) =>
    exporter.export(recorded(spans, resource), (result) => resolve(result.error)),
  );
  if (!error) return;
  const status = "code" in error ? error.code : undefined;
  if (status !== 400 && status !== 413) throw error;
  log.warn({ status, spans: spans.length }, "the collector refused spans, which are dropped");
}

function recorded(spans: Span[], resource: Collector["resource"]): ReadableSpan[] {
  const ended: ReadableSpan[] = [];
  let next = idsOf("", "");
  const tracer = new TracerProvider({
    resource: resourceFromAttributes(resource),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [Object.assign(new NoopSpanProcessor(), { onEnd: (span: ReadableSpan) => ended.push(span) })],
  }).getTracer("sortroom");
  for (const { runId, key, parent, name, client, start, end, error, attributes } of spans) {
    next = idsOf(runId, key);
    const context = parent ? trace.setSpanContext(ROOT_CONTEXT, idsOf(runId, parent)) : ROOT_CONTEXT;
    const span = tracer.startSpan(name, { kind: client ? SpanKind.CLIENT : undefined, startTime: start }, context);
    // What is unknown, such as a price, is left out, and never sent as zero.
    for (const [name, value] of Object.entries(attributes))
      if (value !== null && value !== undefined) span.setAttribute(name, value);
    if (error) span.setAttribute("error.type", error).setStatus({ code: SpanStatusCode.ERROR, message: error });
    span.end(end);
  }
  return ended;
}

function idsOf(runId: string, key: string) {
  const spanId = hash("sha256", `${runId} ${key}`).slice(0, 16);
  return { traceId: hash("sha256", runId).slice(0, 32), spanId, traceFlags: TraceFlags.SAMPLED };
}
