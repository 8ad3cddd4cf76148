"use client";

import { PencilLine } from "lucide-react";
import { isForwardByHand } from "#core/outbox/envelope.ts";
import { signatureToAdd } from "#engine/mail/own-signature.ts";
import { useViewer } from "@/app/_client/index.ts";
import { Badge, Button, cn, Note, ProblemNote, RungBadge } from "@/app/_ui/index.ts";
import type { Draft } from "../conversation.ts";
import { useMessages as useInboxMessages } from "../messages.ts";
import { DraftText } from "./composer.tsx";
import { Cautions, Difference, Grounds, warningsIn } from "./draft-notes.tsx";
import { mayEdit } from "./editable.ts";
import { Envelope } from "./envelope.tsx";
import { useMessages } from "./messages.ts";
import type { DraftProps } from "./standing.tsx";
import { Tools } from "./tools.tsx";
import { useComposer } from "./use-composer.ts";

export function DraftCard({ view, actions, text }: DraftProps) {
  const t = useMessages();
  const common = useInboxMessages();
  const { draft, dirty, problem } = view;
  const viewer = useViewer();
  const editable = viewer.can("draft") && mayEdit(view);
  const kind = draft?.kind ?? "reply";
  const proposed = draft && (draft.runId || draft.author.id !== viewer.id || draft.author.kind !== "person");
  const title = draft?.answers === "" ? t("newMail") : proposed || kind !== "reply" ? t(`kind.${kind}`) : t("yours");
  const { open, ticked } = actions.requests;
  const warnings = warningsIn(view);
  const marks = warnings.flatMap(({ quote }) => quote || []);
  const composer = useComposer(view, text, editable, marks);
  const saved = dirty ? (problem ? t("unsaved") : t("saving")) : view.writing && draft && t("saved");
  return (
    <>
      <ProblemNote tone={draft?.status === "pending" ? "warning" : "danger"} problem={draft?.problem} />
      {view.writer && <Note icon={PencilLine} title={t("writer", { name: view.writer })} />}
      <section
        data-writing
        aria-label={title}
        className="group/draft rounded-xl border border-line-strong bg-raised shadow-card has-[[data-text]:focus]:border-accent has-[[data-text]:focus]:ring-2 has-[[data-text]:focus]:ring-accent/20"
      >
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 px-4 pt-3 text-sm">
          <h3 className="font-semibold">{title}</h3>
          {draft?.runId && !byProgram(draft) && <RungBadge rung={draft.rung} />}
          {draft && <Authorship draft={draft} />}
          {draft?.unfinished && <Badge>{common("unfinished")}</Badge>}
          {kind === "reply" && open.length > ticked.length && (
            <Badge tone="warning">{t("leavesOpen", { count: open.length - ticked.length })}</Badge>
          )}
          {warnings.length > 0 && <Badge tone="warning">{t("warnings", { count: warnings.length })}</Badge>}
          <span className={cn("ml-auto text-xs", problem ? "text-danger" : "text-muted")}>{saved}</span>
        </div>
        <Envelope view={view} editable={editable} />
        <DraftText view={view} text={text} composer={composer} editable={editable} marks={marks} />
        <Signature view={view} editable={editable} />
        {draft && kind === "forward" && (
          <p className="px-4 pb-3 text-muted text-xs">
            {t(isForwardByHand(draft) ? "forwardQuotes" : "forwardCarries")}
          </p>
        )}
        <Tools view={view} actions={actions} editable={editable} composer={composer} />
        <Cautions view={view} />
      </section>
      {!view.news && <ProblemNote problem={problem}> {t("keptHere")}</ProblemNote>}
      <Difference view={view} />
      {draft && <Grounds notes={draft.notes} />}
    </>
  );
}

/** Whoever has a signature of their own can put it in place of the mailbox's, and back. */
function Signature({ view, editable }: Pick<DraftProps, "view"> & { editable: boolean }) {
  const t = useMessages();
  const { conversation, draft, content, editor } = view;
  const { signature: shared, ownSignature: own } = conversation;
  const personal = content.signature === "mailbox" ? null : draft && !content.signature ? draft.signature : own;
  const shown = signatureToAdd(content.text, personal ?? shared);
  const other = personal !== null && personal === own ? "mailbox" : "own";
  return (
    <div className="flex items-end gap-2 pr-2 pb-3 pl-4 empty:hidden">
      {shown && <p className="wrap-anywhere whitespace-pre-wrap text-muted text-sm">{shown}</p>}
      {editable && own && (
        <Button
          variant="ghost"
          size="sm"
          className="ml-auto h-6 text-xs"
          onClick={() => editor.change({ signature: other })}
        >
          {t(`sign.${other}`)}
        </Button>
      )}
    </div>
  );
}

const byProgram = ({ author }: Draft) => author.kind === "assistant" || author.kind === "token";

function Authorship({ draft }: { draft: Draft }) {
  const { author, origins, runId } = draft;
  const t = useMessages();
  const byFlow = runId && (origins.includes("model") ? t("origin.model") : t("origin.template"));
  const byHand = author.kind !== "flow" && t(`origin.${author.kind}`, { name: author.name });
  // Once a program has saved it, the origins no longer tell what the flow wrote.
  const parts = byProgram(draft) ? [byHand] : [byFlow, byHand];
  return <span className="text-muted">{parts.filter(Boolean).join(" · ")}</span>;
}
