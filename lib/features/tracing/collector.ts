import { badVariable, type Config } from "#platform/base/config.ts";

export interface Collector {
  url: string;
  headers: Record<string, string>;
  protocol: "http/protobuf" | "http/json";
  resource: Record<string, string>;
  /** Whether spans may hold mail, addresses, and what the agent wrote and read. */
  content: boolean;
}

/** Off unless a variable names an endpoint. Left to read them itself, the exporter sends to localhost after a typo. */
export function collectorFrom(env: Config["env"]): Collector | undefined {
  const isTrue = (name: string) => env[name]?.trim().toLowerCase() === "true";
  const nameOf = (setting: string) =>
    `OTEL_EXPORTER_OTLP_${env[`OTEL_EXPORTER_OTLP_TRACES_${setting}`]?.trim() ? "TRACES_" : ""}${setting}`;
  const endpoint = env[nameOf("ENDPOINT")]?.trim();
  if (!endpoint || isTrue("OTEL_SDK_DISABLED") || env.OTEL_TRACES_EXPORTER === "none") return undefined;

  /** The value is left out of the error, as it may hold a key. */
  function read<Value>(name: string, remedy: string, parse: (text: string) => Value | false): Value {
    try {
      const value = parse(env[name]?.trim() ?? "");
      if (value) return value;
    } catch {}
    throw badVariable(`${name} cannot be used.`, remedy);
  }
  const asPairs = "Write it as name=value,name=value, with commas and percent signs inside values percent-encoded.";
  return {
    url: read(
      nameOf("ENDPOINT"),
      "Give an address such as http://localhost:4318, and any password as a header.",
      (text) => {
        const url = new URL(text);
        if (!nameOf("ENDPOINT").includes("TRACES")) url.pathname = `${url.pathname.replace(/\/+$/, "")}/v1/traces`;
        return /^https?:$/.test(url.protocol) && !url.username && url.href;
      },
    ),
    headers: read(nameOf("HEADERS"), asPairs, (text) => Object.fromEntries(new Headers(pairsIn(text)))),
    protocol: read(nameOf("PROTOCOL"), "Use http/protobuf or http/json, with the collector's HTTP port.", (text) =>
      text ? (text === "http/protobuf" || text === "http/json") && text : "http/protobuf",
    ),
    resource: {
      "service.name": "sortroom",
      ...read("OTEL_RESOURCE_ATTRIBUTES", asPairs, pairsIn),
      ...(env.OTEL_SERVICE_NAME && { "service.name": env.OTEL_SERVICE_NAME }),
    },
    content: isTrue("SORTROOM_TRACE_CONTENT"),
  };
}

function pairsIn(text: string): Record<string, string> {
  const pairs = text.split(",").filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.indexOf("=");
      if (at < 1) throw new SyntaxError("No name");
      return [pair.slice(0, at).trim(), decodeURIComponent(pair.slice(at + 1).trim())];
    }),
  );
}
