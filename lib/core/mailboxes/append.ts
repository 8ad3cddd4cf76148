import type { ImapAttribute, ImapFlow, ImapResponse } from "imapflow";
import { confirmed } from "./imap.ts";

export interface Copy {
  source: Buffer;
  sentAt: number;
}

/** imapflow has no MULTIAPPEND, and leaves the method for commands of one's own out of its types. */
interface CommandSender {
  exec(command: string, attributes: ImapAttribute[]): Promise<{ response: ImapResponse; next(): void }>;
}

/** Adds read mail to the selected folder. Returns its UIDs, where the server tells them. */
export async function appendOne(client: ImapFlow, { source, sentAt }: Copy): Promise<number[]> {
  const { path, uidValidity } = confirmed(client, client.mailbox);
  const copy = confirmed(client, await client.append(path, source, ["\\Seen"], new Date(sentAt)));
  return copy.uid && copy.uidValidity === uidValidity ? [copy.uid] : [];
}

export function canAppendMany(client: ImapFlow): boolean {
  // Other names need IMAP's own encoding, which only imapflow's `append` applies.
  return client.capabilities.has("MULTIAPPEND") && /^[\w ./[\]-]+$/.test(confirmed(client, client.mailbox).path);
}

/** Like `appendOne`, for all or none of several (RFC 3502). The server then flushes its disk once, not for each. */
export async function appendMany(client: ImapFlow, copies: Copy[]): Promise<number[]> {
  const { path, uidValidity } = confirmed(client, client.mailbox);
  const mails = copies.flatMap(({ source, sentAt }): ImapAttribute[] => {
    const [, day, month, year, time] = new Date(sentAt).toUTCString().split(" ");
    return [
      [{ type: "ATOM", value: "\\Seen" }],
      { type: "STRING", value: `${day}-${month}-${year} ${time} +0000` },
      { type: "LITERAL", value: source },
    ];
  });
  const { response, next } = await (client as ImapFlow & CommandSender).exec("APPEND", [
    { type: "STRING", value: path },
    ...mails,
  ]);
  next();
  const [code, validity, range] = (response.attributes?.[0]?.section ?? []).map((part) => String(part?.value));
  const [first = 0, last] = range?.split(":").map(Number) ?? [];
  const told = code === "APPENDUID" && validity === String(uidValidity) && last === first + copies.length - 1;
  return told ? copies.map((_, at) => first + at) : [];
}
