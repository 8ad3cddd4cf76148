import type { Conversation } from "../conversation.ts";

type Decision = NonNullable<NonNullable<Conversation["run"]>["decision"]>;

export type Request = Decision["requests"][number] & {
  place: number;
  standing: Decision["requests"][number]["status"] | "withAgent" | "dropped";
};

/** The same array each time, so that an ordinary mail is not drawn again for it. */
export const NO_REQUESTS: Request[] = [];

/** The requests to list and mark, as they stand now. An ordinary mail has none. */
export function requestsIn({ run, drafts, unanswered, latestMessageId }: Conversation): Request[] {
  if (!run?.decision?.itemised || run.messageId !== latestMessageId) return NO_REQUESTS;
  const replies = drafts.filter(({ kind, answers }) => kind === "reply" && answers === run.messageId);
  const reply = replies.findLast(({ runId }) => runId === run.id);
  const dropped =
    (reply?.status === "rejected" || reply?.status === "stale") &&
    (unanswered.length > 0 || !run.owed) &&
    !replies.some(({ status }) => status === "sent");
  const withAgent = run.decision.route === "agent" && (run.status === "working" || run.status === "asking");
  return run.decision.requests.map((request, place) => {
    const { status } = request;
    const changed = status === "open" ? withAgent && "withAgent" : status === "answered" && dropped && "dropped";
    return { ...request, place, standing: changed || status };
  });
}

export interface Found {
  request: Request;
  start: number;
  end: number;
}

/** Where each request's words stand in a text, in its order, whatever the white space. No two overlap. */
export function findQuotes(text: string, requests: Request[]): Found[] {
  const found: Found[] = [];
  for (const request of requests) {
    const words = request.quote?.replace(/…$/, "").match(/\S+/g);
    if (!words) continue;
    const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*");
    const free = [...text.matchAll(new RegExp(pattern, "g"))]
      .map((match) => ({ request, start: match.index, end: match.index + match[0].length }))
      .find(({ start, end }) => found.every((other) => end <= other.start || start >= other.end));
    if (free) found.push(free);
  }
  return found.sort((one, other) => one.start - other.start);
}
