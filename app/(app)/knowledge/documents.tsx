import { BookOpen, FileText, Globe, Plus, Search, SearchX, StickyNote } from "lucide-react";
import { useState } from "react";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { PAGE } from "@/app/_client/paging.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, EmptyState, FileButton, Input, Loading, Note } from "@/app/_ui/index.ts";
import { ServedMailboxes } from "../_sharing/mailbox-choice.tsx";
import { SentOffer } from "../history/sent-step.tsx";
import { type Draft, DraftCard } from "./draft-card.tsx";
import { useMessages } from "./messages.ts";
import { NoteDialog } from "./note-dialog.tsx";
import { Row, Rows } from "./rows.tsx";
import { useUploads } from "./uploads.tsx";

export function Documents({ drafts }: { drafts: Draft[] }) {
  const t = useMessages();
  const mayEdit = useViewer().can("publish");
  const [query, setQuery] = useState("");
  const [open, setOpen] = useState<{ id?: string }>();
  const uploads = useUploads();
  return (
    <>
      <Note icon={Globe} tone="warning" title={t("public.title")}>
        {t.rich("public.help", {
          link: (words) => (
            <a className="underline" href="/tables">
              {words}
            </a>
          ),
        })}
      </Note>
      {drafts.map((draft) => (
        <DraftCard key={draft.id} draft={draft} />
      ))}
      <div className="flex flex-wrap gap-2">
        <div className="relative grow basis-64">
          <Search aria-hidden className="absolute top-1/2 left-2.5 size-4 -translate-y-1/2 text-muted" />
          <Input
            type="search"
            className="pl-8"
            maxLength={500}
            aria-label={t("search")}
            placeholder={t("search")}
            value={query}
            onValue={setQuery}
          />
        </div>
        {mayEdit && (
          <>
            <FileButton
              multiple
              accept=".md,.markdown,.txt,.html,.htm,.xhtml,.docx,.pdf"
              pending={uploads.pending}
              onChoose={uploads.add}
            >
              {t("upload")}
            </FileButton>
            <Button variant="primary" icon={Plus} onClick={() => setOpen({})}>
              {t("newNote")}
            </Button>
          </>
        )}
      </div>
      {uploads.notes}
      {query.trim() ? (
        <Passages query={query} open={(id) => setOpen({ id })} />
      ) : (
        <List open={(id) => setOpen({ id })} offersSent={drafts.length === 0} />
      )}
      {open && <NoteDialog id={open.id} close={() => setOpen(undefined)} />}
    </>
  );
}

function List({ open, offersSent }: { open(id: string): void; offersSent: boolean }) {
  const t = useMessages();
  const format = useFormat();
  const [limit, setLimit] = useState(PAGE.documents);
  const { data, problem } = useOperation("listKnowledge", { limit }, { live: ["progress"], keepPrevious: true });
  if (!data) return <Loading problem={problem} />;
  if (data.total === 0)
    return (
      <EmptyState
        icon={BookOpen}
        help="reference/agent#knowledge"
        title={t("empty.title")}
        description={t("empty.help")}
      >
        {offersSent && <SentOffer />}
      </EmptyState>
    );
  return (
    <>
      <Rows>
        {data.items.map(({ id, title, fileName, excerpt, updatedAt, mailboxIds }) => (
          <Row
            key={id}
            icon={fileName ? FileText : StickyNote}
            title={title}
            aside={format.when(updatedAt)}
            onClick={() => open(id)}
          >
            <span className="line-clamp-1">{excerpt}</span>
            <ServedMailboxes thing={{ mailboxIds }} />
          </Row>
        ))}
      </Rows>
      {data.next && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE.documents)}>
          {t("more")}
        </Button>
      )}
    </>
  );
}

function Passages({ query, open }: { query: string; open(id: string): void }) {
  const t = useMessages();
  const { data, problem } = useOperation("searchKnowledge", { q: query }, { live: ["progress"], keepPrevious: true });
  if (!data) return <Loading problem={problem} />;
  if (data.items.length === 0)
    return <EmptyState icon={SearchX} title={t("noMatch.title")} description={t("noMatch.help")} />;
  return (
    <>
      <p role="status" className="-mb-2 text-muted text-xs">
        {t("found", { count: data.items.length })}
      </p>
      <Rows>
        {data.items.map(({ id, documentId, title, text }) => (
          <Row key={id} title={title} onClick={() => open(documentId)}>
            <span className="whitespace-pre-wrap">{text}</span>
          </Row>
        ))}
      </Rows>
    </>
  );
}
