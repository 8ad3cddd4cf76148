import type { Draft } from "../conversation.ts";

/** All of a draft that a person can change. A new reply gets its subject from the server. */
export type Content = Pick<Draft, "text" | "cc" | "attachments"> & { subject?: string };

export interface Unsaved {
  content: Content;
  /** Names what it was typed on top of. Without that it can only be offered, never restored unasked. */
  basis?: string;
}

export function contentOf(draft: Draft | undefined): Content {
  return {
    text: draft?.text ?? "",
    cc: draft?.cc ?? [],
    attachments: draft?.attachments ?? [],
    subject: draft?.subject,
  };
}

export function sameContent(a: Content, b: Content): boolean {
  const [first, second] = [a, b].map(({ text, cc, attachments, subject }) =>
    JSON.stringify([text, cc, attachments, subject]),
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
