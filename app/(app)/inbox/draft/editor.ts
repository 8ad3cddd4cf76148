import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { SECOND } from "#platform/base/time.ts";
import { call, problemOf } from "@/app/_client/index.ts";
import { type Conversation, type Draft, openDrafts, seen } from "../conversation.ts";
import { type Content, contentOf, sameContent, type Unsaved, type Upload, unsavedIn } from "./unsaved.ts";

const SAVE_AFTER = 0.8 * SECOND;
const RETRY_AFTER = 3 * SECOND;

interface EditorState {
  /** What the person sees. */
  content: Content;
  /** What the server last confirmed. A reply written by hand has none until its first save. */
  draft: Draft | undefined;
  dirty: boolean;
  saving: boolean;
  /** The person has begun a reply of their own. */
  writing: boolean;
  uploads: number;
  uploaded: Upload[];
  /** The words that `replace` put aside, for as long as nothing has been typed since. */
  replacedText?: Wording;
  problem?: Problem;
  /** Typed for an earlier draft, and never saved. */
  leftover?: Content;
}

type Wording = Pick<Content, "text" | "formatted">;

export type Editor = ReturnType<typeof createEditor>;

/** Editors with work in hand. They outlive their screen, so that leaving and coming back loses nothing. */
const working = new Map<string, Editor>();

export function editorFor(conversation: Conversation, viewerId: string): Editor {
  return working.get(conversation.id) ?? createEditor(conversation, viewerId);
}

/** Holds the reply as it is typed, and saves it one revision at a time, each on top of the last that it saw. */
function createEditor(conversation: Conversation, viewerId: string) {
  const { id, latestMessageId } = conversation;
  const unsaved = unsavedIn(id, viewerId);
  const listeners = new Set<() => void>();
  let state = startingState(openDrafts(conversation, viewerId)[0], latestMessageId, unsaved.read());
  let timer: number | undefined;
  let running: Promise<Draft | undefined> | undefined;

  function set(change: Partial<EditorState>) {
    state = { ...state, ...change };
    const { content, uploaded, leftover } = state;
    if (state.dirty) unsaved.write({ content, uploaded, basis: basisOf(state.draft, latestMessageId) });
    else unsaved.write(leftover && { content: leftover, uploaded });
    if (state.dirty || state.uploads > 0) working.set(id, editor);
    else working.delete(id);
    for (const listener of listeners) listener();
  }

  function saveIn(delay: number) {
    clearTimeout(timer);
    // A failure shows in `state.problem`.
    timer = window.setTimeout(() => flush().catch(() => {}), delay);
  }

  /** Resolves to the draft as the person sees it, once all of that is saved. */
  function flush(): Promise<Draft | undefined> {
    clearTimeout(timer);
    running ??= saveAll().finally(() => {
      running = undefined;
    });
    return running;
  }

  async function saveAll() {
    try {
      while (state.dirty) {
        set({ saving: true });
        const { content, draft } = state;
        const saved = draft
          ? await call("editDraft", { ...seen(draft), ...content, unfinished: true })
          : await call("writeReply", { id, latestMessageId, ...content, unfinished: true });
        const { to = saved.to, subject = saved.subject } = state.content;
        const dirty = state.content !== content;
        set({ draft: saved, content: { ...state.content, to, subject }, dirty, saving: false, problem: undefined });
      }
      return state.draft;
    } catch (error) {
      set({ saving: false, problem: problemOf(error) });
      if (isSortroomError(error) && error.kind === "unavailable") saveIn(RETRY_AFTER);
      throw error;
    }
  }

  /** A `text` with no `formatted` is plain. `origins` add to those that there are. */
  function change({ origins = [], ...part }: Partial<Content>, replacedText?: Wording) {
    const reworded = part.text !== undefined;
    const known = [...new Set([...(state.content.origins ?? []), ...origins])];
    const content = { ...state.content, ...(reworded && { formatted: null }), ...part, origins: known };
    set({ content, dirty: true, writing: true, ...(reworded && { replacedText }) });
    saveIn(SAVE_AFTER);
  }

  const editor = {
    /** The newest mail that this reply was written for. */
    latestMessageId,
    state: () => state,
    subscribe(listener: () => void) {
      listeners.add(listener);
      if (state.dirty) saveIn(SAVE_AFTER);
      return () => void listeners.delete(listener);
    },
    change: (part: Partial<Content>) => change(part),
    /** Puts other words in place of the whole text, as one change that Ctrl+Z or `undoReplace` takes back. */
    replace(words: Pick<Content, "text"> & Partial<Pick<Content, "formatted" | "origins">>) {
      change(words, { text: state.content.text, formatted: state.content.formatted });
    },
    /** False if there is nothing to take back. */
    undoReplace(): boolean {
      const before = state.replacedText;
      if (before) change(before);
      return before !== undefined;
    },
    flush,
    write: (writing = true) => set({ writing }),
    dropLeftover: () => set({ leftover: undefined }),
    async attach(file: File) {
      set({ uploads: state.uploads + 1 });
      try {
        const stored = await call("uploadAttachment", { name: file.name, type: file.type }, { upload: file });
        set({ uploaded: [...state.uploaded, stored] });
        change({ attachments: [...state.content.attachments, stored.id] });
      } finally {
        set({ uploads: state.uploads - 1 });
      }
    },
    /** Gives way to a new editor, which finds any unsaved text and offers it. */
    retire() {
      clearTimeout(timer);
      working.delete(id);
    },
  };
  return editor;
}

function startingState(
  draft: Draft | undefined,
  latestMessageId: string | undefined,
  unsaved: Unsaved | undefined,
): EditorState {
  const idle = { dirty: false, saving: false, writing: false, uploads: 0 };
  const clean = { ...idle, content: contentOf(draft), draft, uploaded: unsaved?.uploaded ?? [] };
  if (!unsaved) return clean;
  // What an earlier version left in the browser lacks some parts.
  const content = { ...contentOf(undefined), ...unsaved.content };
  if (sameContent(content, clean.content)) return clean;
  if (unsaved.basis !== basisOf(draft, latestMessageId)) return { ...clean, leftover: content };
  return { ...clean, content, dirty: true, writing: true };
}

function basisOf(draft: Draft | undefined, latestMessageId: string | undefined): string {
  return [latestMessageId, draft?.id, draft?.revision].join(" ");
}
