import { hash } from "node:crypto";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { log } from "#platform/base/log.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Collector } from "./collector.ts";
import type { Span } from "./spans.ts";

type SdkSpan = Parameters<typeof JsonTraceSerializer.serializeRequest>[0][number];

const FORMATS = {
  "http/protobuf": [ProtobufTraceSerializer, "application/x-protobuf"],
  "http/json": [JsonTraceSerializer, "application/json"],
} as const;

const TIMEOUT = 10 * SECOND;
/** Below the request size that collectors accept by default. */
const LARGEST_REQUEST = 1024 * 1024;

/** Throws unless the collector took the spans, or refused them in a way that no retry would change. */
export async function sendSpans(collector: Collector, spans: Span[]): Promise<void> {
  if (spans.length === 0) return;
  const [serializer, type] = FORMATS[collector.protocol];
  const attributes = collector.resource;
  const resource: SdkSpan["resource"] = {
    attributes,
    merge: () => resource,
    getRawAttributes: () => Object.entries(attributes),
  };
  const body = Buffer.from(serializer.serializeRequest(spans.map((span) => ({ ...forSdk(span), resource }))) ?? []);
  if (body.length > LARGEST_REQUEST && spans.length > 1) {
    await sendSpans(collector, spans.slice(0, spans.length >> 1));
    return sendSpans(collector, spans.slice(spans.length >> 1));
  }
  const headers = new Headers(collector.headers);
  headers.set("content-type", type);
  const response = await fetch(collector.url, {
    method: "POST",
    headers,
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT),
  });
  await response.body?.cancel();
  const { ok, status } = response;
  if (status === 400 || status === 413)
    log.warn({ status, spans: spans.length }, "the collector refused spans, which are dropped");
  else if (!ok) throw Object.assign(new Error(`The collector answered ${status}`), { code: `collector-${status}` });
}

function forSdk({ runId, key, parent, name, client, start, end, error, attributes }: Span): Omit<SdkSpan, "resource"> {
  const contextOf = (key: string) => ({
    traceId: hash("sha256", runId).slice(0, 32),
    spanId: hash("sha256", `${runId} ${key}`).slice(0, 16),
    traceFlags: 1,
  });
  // What is unknown, such as a price, is left out, and never sent as zero.
  const known = Object.entries({ ...attributes, "error.type": error }).flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [[name, value] as const],
  );
  return {
    name,
    kind: client ? 2 : 0,
    spanContext: () => contextOf(key),
    parentSpanContext: parent ? contextOf(parent) : undefined,
    startTime: secondsAndNanos(start),
    endTime: secondsAndNanos(end),
    duration: secondsAndNanos(end - start),
    status: error ? { code: 2, message: error } : { code: 0 },
    attributes: Object.fromEntries(known),
    instrumentationScope: { name: "sortroom" },
    ended: true,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

function secondsAndNanos(milliseconds: number): [number, number] {
  return [Math.floor(milliseconds / SECOND), Math.round((milliseconds % SECOND) * 1e6)];
}
