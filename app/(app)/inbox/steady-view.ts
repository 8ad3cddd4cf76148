import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { useViewer } from "@/app/_client/index.ts";
import { type Conversation, type Draft, openDrafts } from "./conversation.ts";
import { editorFor } from "./draft/editor.ts";
import { contentOf } from "./draft/unsaved.ts";

export type News = { type: "mail" | "other" } | { type: "edited" | "decided"; name: string };

const OWN_DOING = ["stale-redone", "stale-given-to-agent", "stale-blocked"];

const UNTOUCHED = { dirty: false, writing: false, leftover: undefined };

export type SteadyView = ReturnType<typeof useSteadyView>;

/**
 * Follows a conversation live, except for changes to what the person is about to decide.
 * Those are announced as `news`, and shown only when the person asks.
 */
export function useSteadyView(fresh: Conversation, refetch: () => Promise<Conversation | undefined>) {
  const viewer = useViewer();
  const begin = (conversation: Conversation, replaced?: Draft) => ({
    conversation,
    editor: editorFor(conversation, viewer.id),
    replaced,
  });
  const [held, hold] = useState(() => begin(fresh));
  const [busy, setBusy] = useState(false);
  const [actedOn, setActedOn] = useState<string>();
  const { editor, conversation } = held;
  // The server's HTML knows nothing of unsaved text that this browser has kept.
  const [served] = useState(() => ({ ...editor.state(), content: contentOf(editor.state().draft), ...UNTOUCHED }));
  const state = useSyncExternalStore(editor.subscribe, editor.state, () => served);

  // A refused save may be the first sign of a change, if events are not getting through.
  const catchUp = useEffectEvent(refetch);
  useEffect(() => {
    if (state.problem) void catchUp();
  }, [state.problem]);

  function show(latest: Conversation) {
    editor.retire();
    hold(begin(latest, editor.state().draft));
  }

  // While the person's own change is on its way, a difference may be nothing but that change.
  const watching = !state.saving && !busy;
  const news = !watching
    ? undefined
    : fresh.latestMessageId === editor.latestMessageId
      ? newsIn(fresh, conversation, state.draft, viewer.id)
      : ({ type: "mail" } as const);
  // The answer that `follow` showed may have left before the person's own action made this draft stale.
  const ownDoing = fresh.drafts.some(
    ({ id, problem }) => id === actedOn && id === state.draft?.id && OWN_DOING.includes(problem?.code ?? ""),
  );
  const atStake = (state.draft && !ownDoing) || state.dirty || conversation.request || news?.type === "mail";
  if (news && !atStake) show(fresh);
  else if (watching && !news && conversation !== fresh) hold({ ...held, conversation: fresh });

  const { draft, writing } = state;
  const begun = draft?.status === "pending" && draft.unfinished ? draft.author : undefined;
  return {
    ...held,
    ...state,
    /** Somebody has begun to write, and has not said that it is ready. */
    unfinished: writing || begun !== undefined,
    /** The colleague who is writing it. */
    writer: begun && begun.id !== viewer.id && !writing ? begun.name : undefined,
    news,
    busy,
    showLatest: () => show(fresh),
    /** Shows the outcome of something that the person did and stays to see. */
    async follow(action: () => Promise<unknown>) {
      setBusy(true);
      setActedOn(state.draft?.id);
      // Text that cannot be saved stays in the browser, and is offered again afterwards.
      await editor.flush().catch(() => {});
      await action();
      show((await refetch()) ?? fresh);
      setBusy(false);
    },
  };
}

function newsIn(
  fresh: Conversation,
  shown: Conversation,
  draft: Draft | undefined,
  viewerId: string,
): News | undefined {
  const stored = fresh.drafts.find(({ id }) => id === draft?.id);
  // A stored draft that is missing or older comes from an answer that left before the last save.
  if (draft && stored && stored.revision >= draft.revision) {
    if (stored.status !== draft.status && stored.decidedBy) return { type: "decided", name: stored.decidedBy.name };
    if (stored.revision > draft.revision) return { type: "edited", name: stored.author.name };
    if (stored.status !== draft.status) return { type: "other" };
  }
  const [first] = openDrafts(fresh, viewerId);
  const takenBack =
    first?.kind === "forward" && first.id !== draft?.id && first.unfinished && first.author.id === viewerId && stored;
  if ((!draft && first) || takenBack) return { type: "other" };
  // A forward that has just left changes nothing about the reply.
  const newest = ({ messages }: Conversation) => messages.findLast(({ unasked }) => !unasked)?.id;
  if (newest(fresh) !== newest(shown)) return { type: "mail" };
  if (shown.request && fresh.request?.id !== shown.request.id) return { type: "other" };
  return undefined;
}
