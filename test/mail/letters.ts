import { parseMail } from "#engine/mail/parse.ts";

export const OURS = "help@shop.example";
export const ARRIVAL = Date.UTC(2026, 4, 6, 12);

const USUAL = {
  From: "Dana Kroupa <dana@home.example>",
  To: OURS,
  Subject: "A cracked teapot",
  Date: "Tue, 05 May 2026 10:30:00 +0200",
  "Message-ID": "<teapot@home.example>",
};

/** An ordinary mail with these headers changed; null leaves one out. */
export function letter(headers = {}, body = "The lid arrived in two pieces.") {
  const lines = Object.entries({ ...USUAL, ...headers })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${value}`);
  return `${lines.join("\n")}\n\n${body}\n`.replaceAll("\n", "\r\n");
}

export function multipart(type, parts, headers = {}) {
  const body = `${parts.map((part) => `--cut\n${part}\n`).join("")}--cut--`;
  return letter({ ...headers, "Content-Type": `multipart/${type}; boundary=cut` }, body);
}

export function read(source, options = {}) {
  return parseMail(Buffer.from(source), { ours: [OURS], receivedAt: ARRIVAL, ...options });
}
