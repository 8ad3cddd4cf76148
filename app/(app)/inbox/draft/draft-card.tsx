"use client";

import { PencilLine } from "lucide-react";
import { signatureToAdd } from "#engine/mail/own-signature.ts";
import { useViewer } from "@/app/_client/index.ts";
import { Badge, cn, Note, ProblemNote, RungBadge } from "@/app/_ui/index.ts";
import type { Draft } from "../conversation.ts";
import { useMessages as useInboxMessages } from "../messages.ts";
import { Cautions, Difference, Grounds, warningsIn } from "./draft-notes.tsx";
import { mayEdit } from "./editable.ts";
import { Envelope } from "./envelope.tsx";
import { MarkedTextarea } from "./marked-textarea.tsx";
import { useMessages } from "./messages.ts";
import type { DraftProps } from "./standing.tsx";
import { Tools } from "./tools.tsx";

export function DraftCard({ view, actions, text }: DraftProps) {
  const t = useMessages();
  const common = useInboxMessages();
  const { conversation, draft, content, editor, dirty, problem } = view;
  const viewer = useViewer();
  const editable = viewer.can("draft") && mayEdit(view);
  const kind = draft?.kind ?? "reply";
  const title =
    draft && (draft.runId || draft.author.id !== viewer.id || draft.author.kind !== "person")
      ? t(`kind.${kind}`)
      : t("yours");
  const { open, ticked } = actions.requests;
  const warnings = warningsIn(view);
  const signature = signatureToAdd(content.text, conversation.signature);
  const saved = dirty ? (problem ? t("unsaved") : t("saving")) : view.writing && draft && t("saved");
  return (
    <>
      <ProblemNote tone={draft?.status === "pending" ? "warning" : "danger"} problem={draft?.problem} />
      {view.writer && <Note icon={PencilLine} title={t("writer", { name: view.writer })} />}
      <section
        data-writing
        aria-label={title}
        className="group/draft rounded-xl border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-accent has-[textarea:focus]:ring-2 has-[textarea:focus]:ring-accent/20"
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
        <MarkedTextarea
          ref={text}
          aria-label={t("text")}
          placeholder={editable ? t(kind === "reply" ? "placeholder" : "coveringNote") : undefined}
          value={content.text}
          marks={warnings.flatMap(({ quote }) => quote || [])}
          readOnly={!editable}
          autoFocus={
            editable && !dirty && (!draft || (draft.revision === 1 && draft.unfinished === "new" && !draft.text))
          }
          onChange={({ target }) => editor.change({ text: target.value })}
          onKeyDown={({ key }) => key === "Escape" && !draft && !dirty && editor.write(false)}
          className={kind === "webhook" ? "font-mono text-xs" : undefined}
        />
        {kind !== "webhook" && signature && (
          <p className="wrap-anywhere whitespace-pre-wrap px-4 pb-3 text-muted text-sm">{signature}</p>
        )}
        {kind === "forward" && <p className="px-4 pb-3 text-muted text-xs">{t("forwardCarries")}</p>}
        <Tools view={view} actions={actions} editable={editable} />
        <Cautions view={view} />
      </section>
      {!view.news && <ProblemNote problem={problem}> {t("keptHere")}</ProblemNote>}
      <Difference view={view} />
      {draft && <Grounds notes={draft.notes} />}
    </>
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
