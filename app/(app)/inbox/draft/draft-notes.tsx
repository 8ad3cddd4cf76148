"use client";

import { BookOpen, ChevronRight } from "lucide-react";
import { leavesOpen } from "#engine/decision/explain.ts";
import type { DraftNotes } from "#engine/steps/step.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Note, ProblemNote, TextDiff } from "@/app/_ui/index.ts";
import { requestsIn } from "../decision/requests.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

/** A warning about a piece of text goes once that text does. What is open has its own list. */
export function warningsIn({ conversation, draft, content }: SteadyView) {
  return (draft?.notes.warnings ?? [])
    .filter(({ quote }) => !quote || `${content.subject}\n${content.text}`.includes(quote))
    .filter((warning) => !leavesOpen(warning) || requestsIn(conversation).length === 0);
}

/** What to check before approving. */
export function Cautions({ view }: { view: SteadyView }) {
  const { conversation, draft, content } = view;
  const t = useMessages();
  const format = useFormat();
  const warnings = warningsIn(view);
  // Text can be carried over from an earlier draft, and a reply quotes the thread, so any draft's look-up counts.
  const lookedUp = conversation.drafts.some(({ origins }) => origins.includes("lookup"));
  return (
    <div className="flex flex-col gap-1.5 px-2 pb-2 empty:hidden">
      {lookedUp && content.cc.length > 0 && (
        <Note tone="warning" title={t("lookedUp", { to: conversation.address, others: format.list(content.cc) })} />
      )}
      {draft?.kind === "forward" && draft.origins.includes("lookup") && (
        <Note tone="warning" title={t("forwardLookedUp", { address: conversation.address })} />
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
  const added = draft.cc.filter((address) => !before.cc.includes(address));
  return (
    <section className="flex flex-col gap-1.5 rounded-lg border p-3 text-sm">
      <h3 className="font-medium text-muted">{t("difference", { name: draft.author.name })}</h3>
      {added.length > 0 && <p className="font-medium text-warning">{t("addedCc", { addresses: added.join(", ") })}</p>}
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
