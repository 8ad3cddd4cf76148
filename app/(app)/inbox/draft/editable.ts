import type { SteadyView } from "../steady-view.ts";

/** Whether a reply can be typed now: into the waiting draft, or as a new one. */
export function mayWrite({ conversation, draft, writer }: SteadyView): boolean {
  if (draft) return draft.kind === "reply" && draft.status !== "unknown" && !writer;
  const underWay = conversation.drafts.some(
    // An approved draft with no time is a sample's, and as good as sent.
    ({ kind, status, sendAt }) =>
      kind === "reply" && ((status === "approved" && sendAt !== null) || status === "sending"),
  );
  return conversation.address !== "" && !underWay && !conversation.request;
}

/** A forward's covering note can be changed too. A webhook's body goes as the flow built it. */
export function mayEdit(view: SteadyView): boolean {
  return mayWrite(view) || (view.draft?.kind === "forward" && view.draft.status !== "unknown" && !view.writer);
}
