"use client";

import { BookOpen, ChevronRight } from "lucide-react";
import { recipientsOf } from "#core/outbox/envelope.ts";
import { leavesOpen } from "#engine/decision/explain.ts";
import { unfilledIn, unfilledValue } from "#engine/mail/placeholders.ts";
import type { DraftNotes } from "#engine/steps/step.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Note, ProblemNote, TextDiff } from "@/app/_ui/index.ts";
import { requestsIn } from "../decision/requests.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

/** A warning about a piece of text goes once that text does. What is open has its own list. */
export function warningsIn(view: SteadyView) {
  const { conversation, draft, content } = view;
  return [
    ...unfilledValues(view).map((quote) => ({ ...unfilledValue(quote), quote })),
    ...(draft?.notes.warnings ?? []),
  ]
    .filter(({ quote }) => !quote || `${content.subject}\n${content.text}`.includes(quote))
    .filter((warning) => !leavesOpen(warning) || requestsIn(conversation).length === 0);
}

/** What a snippet could not fill in. The server would refuse it. */
export function unfilledValues({ conversation, draft, content, dirty }: SteadyView): string[] {
  if (draft?.kind === "webhook" || (draft?.author.kind === "flow" && !dirty)) return [];
  const answered = conversation.messages.find(({ id }) => id === (draft?.answers ?? conversation.latestMessageId));
  return [...new Set(unfilledIn(content, answered))];
}

/** What to check before approving. */
export function Cautions({ view }: { view: SteadyView }) {
  const { conversation, draft, content } = view;
  const t = useMessages();
  const format = useFormat();
  const warnings = warningsIn(view);
  // Text can be carried over from an earlier draft, and a reply quotes the thread, so any draft's look-up counts.
  const lookedUp = [content, ...conversation.drafts].some(({ origins }) => origins?.includes("lookup"));
  const { address } = conversation;
  const everybody = recipientsOf({ ...content, to: content.to ?? address });
  const others = draft?.kind === "webhook" ? [] : everybody.filter((one) => one !== address);
  return (
    <div className="flex flex-col gap-1.5 px-2 pb-2 empty:hidden">
      {lookedUp && others.length > 0 && (
        <Note
          tone="warning"
          title={t(draft?.kind === "forward" ? "forwardLookedUp" : "lookedUp", {
            to: address,
            others: format.list(others),
          })}
        />
      )}
      {warnings.map((warning) => (
        <ProblemNote key={`${warning.message} ${warning.quote}`} tone="warning" problem={warning} />
      ))}
    </div>
  );
}

/** What an assistant changed, or a colleague while this was open. */
export function Difference({ view: { conversation, draft, replaced, dirty } }: { view: SteadyView }) {
  const t = useMessages();
  const stored = conversation.drafts.find(({ id, revision }) => id === draft?.id && revision === draft.revision);
  const before =
    stored?.previous ?? (replaced?.id === draft?.id && replaced?.revision !== draft?.revision ? replaced : undefined);
  if (!draft || !before || dirty) return null;
  const added = recipientsOf(draft).filter((address) => !recipientsOf(before).includes(address));
  return (
    <section className="flex flex-col gap-1.5 rounded-lg border p-3 text-sm">
      <h3 className="font-medium text-muted">{t("difference", { name: draft.author.name })}</h3>
      {added.length > 0 && (
        <p className="font-medium text-warning">{t("addedRecipients", { addresses: added.join(", ") })}</p>
      )}
      {before.subject !== draft.subject && <p>{t("changedSubject", { subject: before.subject })}</p>}
      {before.attachments.join() !== draft.attachments.join() && (
        <p className="font-medium text-warning">{t("changedFiles")}</p>
      )}
      {before.text !== draft.text && <TextDiff before={before.text} after={draft.text} />}
    </section>
  );
}

/** Why the agent wrote this, and what it read. */
export function Grounds({ notes: { reason, sources = [] } }: { notes: DraftNotes }) {
  const t = useMessages();
  if (!reason && sources.length === 0) return null;
  return (
    <div className="wrap-anywhere flex flex-col gap-3 px-1 text-sm">
      {reason && (
        <section>
          <h3 className="font-medium text-muted text-xs">{t("reason")}</h3>
          <p className="mt-0.5">{reason}</p>
        </section>
      )}
      {sources.length > 0 && (
        <section>
          <h3 className="font-medium text-muted text-xs">{t("sources", { count: sources.length })}</h3>
          {sources.map(({ title, excerpt }) => (
            <details key={`${title} ${excerpt}`} className="group">
              <summary className="flex list-none items-center gap-1.5 rounded py-1">
                <BookOpen aria-hidden className="size-3.5 shrink-0 text-muted" />
                {title}
                <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted group-open:rotate-90" />
              </summary>
              <blockquote className="mb-1 ml-1.5 whitespace-pre-wrap border-l-2 pl-3 text-muted">{excerpt}</blockquote>
            </details>
          ))}
        </section>
      )}
    </div>
  );
}
