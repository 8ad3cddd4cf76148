export const OUR_ADDRESS = "support@shop.example";

let count = 0;

/** The source of a plain mail. `messageId` is there to be referred to by `inReplyTo`. */
export function mailFrom({
  from = "Dana Reed <dana@example.com>",
  to = OUR_ADDRESS,
  subject = "A question",
  text = "Hello",
  inReplyTo = undefined,
  headers = {},
  messageId = `<${++count}.${process.pid}@example.com>`,
} = {}) {
  const all = {
    From: from,
    To: to,
    Subject: subject,
    Date: new Date().toUTCString(),
    "Message-ID": messageId,
    ...(inReplyTo && { "In-Reply-To": inReplyTo, References: inReplyTo }),
    "Content-Type": "text/plain; charset=utf-8",
    ...headers,
  };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return Object.assign(Buffer.from(`${head.join("")}\r\n${text.replace(/\r?\n/g, "\r\n")}\r\n`), { messageId });
}
