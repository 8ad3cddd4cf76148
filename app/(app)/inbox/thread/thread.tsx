"use client";

import { Button } from "@/app/_ui/index.ts";
import type { Go } from "../address.ts";
import { ReadingHelp } from "../assist/reading.tsx";
import type { Request } from "../decision/requests.ts";
import type { SteadyView } from "../steady-view.ts";
import { Linked } from "./linked.tsx";
import { Mail } from "./mail.tsx";
import { useMessages } from "./messages.ts";
import { PastDraft } from "./past-draft.tsx";

interface ThreadProps {
  view: SteadyView;
  requests: Request[];
  go: Go;
  onEarlier(): void;
  unlink?(id: string): void;
}

/** The mails, and what became of earlier drafts, oldest first. Only what waits for an answer starts unfolded. */
export function Thread({ view, requests, go, onEarlier, unlink }: ThreadProps) {
  const t = useMessages();
  const { conversation } = view;
  const { messages: mails, earlierMessages, unanswered, latestMessageId, run } = conversation;
  const { upset, urgent } = run?.decision ?? {};
  const unfolded = [...unanswered, latestMessageId, mails.at(-1)?.id];
  const since = earlierMessages > 0 ? (mails[0]?.receivedAt ?? 0) : 0;
  const entries = [
    ...mails.map((mail) => ({
      at: mail.receivedAt,
      id: mail.id,
      node: (
        <Mail
          mail={mail}
          unfolded={unfolded.includes(mail.id)}
          requests={mail.direction === "in" && unfolded.includes(mail.id) ? requests : undefined}
          {...(mail.id === run?.messageId && { upset, urgent })}
        />
      ),
    })),
    ...conversation.linked.map((other) => ({
      at: other.origin ? 0 : (other.messages.at(-1)?.receivedAt ?? Number.MAX_SAFE_INTEGER),
      id: other.id,
      node: <Linked other={other} go={go} unlink={unlink} />,
    })),
    ...conversation.drafts
      .filter(({ id, createdAt }) => id !== view.draft?.id && createdAt >= since)
      .map((draft) => ({
        at: draft.sentAt ?? draft.createdAt,
        id: draft.id,
        node: <PastDraft draft={draft} view={view} />,
      })),
  ].sort((a, b) => a.at - b.at);
  return (
    <ReadingHelp conversation={conversation}>
      <ol className="flex flex-col gap-3">
        {earlierMessages > 0 && (
          <li>
            <Button variant="ghost" size="sm" onClick={onEarlier} className="w-full">
              {t("earlier", { count: earlierMessages })}
            </Button>
          </li>
        )}
        {entries.map(({ id, node }) => (
          <li key={id} data-newest={(mails.length > 1 && id === latestMessageId) || undefined} className="scroll-mt-4">
            {node}
          </li>
        ))}
      </ol>
    </ReadingHelp>
  );
}
