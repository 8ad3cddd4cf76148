import type { InputOf } from "@/app/_client/index.ts";
import type { Conversation, Draft } from "../conversation.ts";

/** All of a draft that a person can change. A new reply gets its To and its subject from the server. */
export type Content = Pick<Draft, "text" | "formatted" | "cc" | "bcc" | "attachments"> &
  Pick<InputOf<"editDraft">, "to" | "subject" | "signature" | "origins">;

export type Upload = Conversation["files"][number];

export interface Unsaved {
  content: Content;
  /** The server names only the files of a draft that it has taken. */
  uploaded?: Upload[];
  /** Names what it was typed on top of. Without that it can only be offered, never restored unasked. */
  basis?: string;
}

export function contentOf(draft: Draft | undefined): Content {
  const { to, subject, cc = [], bcc = [], text = "", formatted = null, attachments = [] } = draft ?? {};
  return { to, cc, bcc, subject, text, formatted, attachments };
}

export function sameContent(a: Content, b: Content): boolean {
  const [first, second] = [a, b].map(({ to, cc, bcc, subject, text, formatted, attachments, signature }) =>
    JSON.stringify([to, cc, bcc, subject, text, formatted, attachments, signature]),
  );
  return first === second;
}

/** Stands in where the browser refuses storage. */
const inMemory = new Map<string, Unsaved | undefined>();

/** Keeps typing in the browser until the server has it, through a reload, a crash or a lost connection. */
export function unsavedIn(conversationId: string, viewerId: string) {
  const key = `unsaved ${viewerId} ${conversationId}`;
  return {
    read(): Unsaved | undefined {
      try {
        return inMemory.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
      } catch {
        return undefined;
      }
    },
    write(unsaved: Unsaved | undefined) {
      try {
        if (unsaved) localStorage.setItem(key, JSON.stringify(unsaved));
        else localStorage.removeItem(key);
        inMemory.delete(key);
      } catch {
        inMemory.set(key, unsaved);
      }
    },
  };
}
