import { isPlayedOut } from "#core/outbox/sample-sender.ts";
import { CLOCK_SLACK, type Received, receivedIn } from "./count-story.ts";
import { isOutsideReply, type Story } from "./stories.ts";

type StoryDraft = Story["drafts"][number];

/** A correspondent's first mail, and when they were answered, oldest first. */
export interface Exchange {
  first: Received;
  replies: number[];
}

/** The part of a conversation that came through Sortroom. */
export function liveExchange(story: Story): Exchange | undefined {
  const received = receivedIn(story);
  const [first] = received;
  if (!first || story.kind !== "live" || story.blocked || weBegan(story)) return undefined;
  const times = story.messages.filter(isOutsideReply).map(({ receivedAt }) => receivedAt);
  const answered = new Set<string>();
  for (const draft of story.drafts) {
    const at = leftAt(story, draft);
    if (at === undefined || draft.kind !== "reply" || draft.bouncedAt) continue;
    // A flow's reminder answers nothing new.
    if (draft.automatic && (answered.has(draft.answers) || acknowledges(story, draft, at, first))) continue;
    answered.add(draft.answers);
    times.push(at);
  }
  const replies = since(first, times);
  const flagged = flaggedAt(story);
  return { first, replies: replies.length === 0 && flagged !== undefined ? [flagged] : replies };
}

/** The part that was imported. */
export function importedExchange(story: Story): Exchange | undefined {
  const imported = story.messages.filter(({ history }) => history);
  const first = imported.find(({ id, direction }) => direction === "in" && !story.importedRobots.has(id));
  if (!first || weBegan(story)) return undefined;
  const times = imported.filter(isOutsideReply).map(({ receivedAt }) => receivedAt);
  return { first, replies: since(first, times) };
}

/** When a mail went out. A sample's never does, so its approval stands for that. */
export function leftAt({ firstReplyAt }: Story, draft: StoryDraft): number | undefined {
  if (isPlayedOut(draft)) return Math.max(draft.createdAt, firstReplyAt ?? 0);
  return draft.status === "sent" ? (draft.sentAt ?? undefined) : undefined;
}

/** Format 1 kept no record of the first reply, and that of a mail taken up from history is about that mail. */
export const isTracked = ({ openedAt }: Story, first: Received) => openedAt === first.receivedAt;

const since = (first: Received, times: number[]) =>
  times.filter((at) => at >= first.receivedAt - CLOCK_SLACK).sort((a, b) => a - b);

function weBegan({ drafts, messages: [first] }: Story): boolean {
  if (drafts.some(({ answers, sentAt }) => answers === "" && sentAt !== null)) return true;
  return first?.direction === "out" && first.copyIn !== first.id && first.inReplyTo === null;
}

/** Whether the correspondent was still owed an answer after this automatic reply. */
function acknowledges(story: Story, { runId }: StoryDraft, at: number, first: Received): boolean {
  const { firstReplyAt, owedSince, openedAt, runs } = story;
  const handedOver = runs.some(({ id, status }) => id === runId && status === "person");
  if (!isTracked(story, first)) return handedOver;
  if (firstReplyAt === null || owedSince === openedAt || at < firstReplyAt) return true;
  return at > firstReplyAt && handedOver;
}

/** A reply of which only the server's flag, or another mailbox, has told. */
function flaggedAt(story: Story): number | undefined {
  const { firstReplyAt, drafts } = story;
  return firstReplyAt === null || drafts.some((draft) => leftAt(story, draft) === firstReplyAt)
    ? undefined
    : firstReplyAt;
}
