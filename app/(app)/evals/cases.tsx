"use client";

import { BookmarkPlus, Download } from "lucide-react";
import { useState } from "react";
import type { Expected } from "#features/evals/schema.ts";
import { downloadUrl, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { PAGE } from "@/app/_client/paging.ts";
import {
  Badge,
  Button,
  buttonClass,
  CopyText,
  EmptyState,
  EncodingDialog,
  FileButton,
  Note,
  ProblemNote,
  Table,
} from "@/app/_ui/index.ts";
import { CaseDialog } from "./case-dialog.tsx";
import { useMessages } from "./messages.ts";
import { useWords } from "./words.ts";

export function Cases({ flowId }: { flowId: string }) {
  const t = useMessages();
  const [limit, setLimit] = useState(PAGE.cases);
  const { data, problem } = useOperation("listCases", { flowId, limit }, { live: ["progress"], keepPrevious: true });
  const [open, setOpen] = useState<string>();
  const [file, setFile] = useState<File>();
  const upload = useAction("importCases", { inline: true });
  const send = (chosen: File | undefined, encoding?: string) => {
    setFile(chosen);
    if (chosen) upload.run({ flowId, name: chosen.name, encoding }, { upload: chosen });
  };
  const asksEncoding = upload.problem?.code === "table-encoding";
  return (
    <>
      <div className="flex flex-wrap items-start gap-2">
        <p className="mr-auto max-w-prose grow basis-72 text-muted text-sm">{t("cases.help")}</p>
        {Boolean(data?.total) && (
          <a className={buttonClass()} href={downloadUrl("exportCases", { flowId })}>
            <Download aria-hidden className="size-4" />
            {t("cases.export")}
          </a>
        )}
        {useViewer().can("design") && (
          <FileButton
            accept=".jsonl,.ndjson,.json,.csv,.tsv,.txt,.xlsx"
            pending={upload.pending}
            onChoose={([chosen]) => send(chosen)}
          >
            {t("cases.import")}
          </FileButton>
        )}
      </div>
      <ProblemNote problem={problem ?? (asksEncoding ? undefined : upload.problem)} />
      {asksEncoding && file && (
        <EncodingDialog file={file} onChoose={(encoding) => (encoding ? send(file, encoding) : upload.reset())} />
      )}
      {upload.data && (
        <Note
          tone={upload.data.ignored.length > 0 ? "warning" : "success"}
          title={t("cases.imported", { added: upload.data.added, updated: upload.data.updated })}
        >
          {upload.data.ignored.length > 0 && t("cases.ignored", { columns: upload.data.ignored.join(", ") })}
        </Note>
      )}
      {data?.total === 0 && (
        <EmptyState
          icon={BookmarkPlus}
          help="reference/evals#cases"
          title={t("cases.empty")}
          description={t("cases.emptyHelp")}
        >
          <CopyText text="sortroom eval --scenarios" />
        </EmptyState>
      )}
      {Boolean(data?.total) && (
        <Table label={t("tab.cases")} className="bg-surface">
          <thead>
            <tr>
              <th>{t("case.title")}</th>
              <th>{t("cases.expects")}</th>
              <th>{t("cases.source")}</th>
            </tr>
          </thead>
          <tbody>
            {data?.items.map(({ id, name, address, expected, source }) => (
              <tr key={id}>
                <td className="min-w-48">
                  <button
                    type="button"
                    className="wrap-anywhere block text-left font-medium hover:underline"
                    onClick={() => setOpen(id)}
                  >
                    {name || t("noSubject")}
                  </button>
                  <span className="text-muted text-xs">{address}</span>
                </td>
                <td>
                  <Expectations expected={expected} />
                </td>
                <td className="whitespace-nowrap text-muted">{t(`source.${source}`)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {data?.next && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE.cases)}>
          {t("more")}
        </Button>
      )}
      {open && <CaseDialog id={open} close={() => setOpen(undefined)} />}
    </>
  );
}

function Expectations({ expected }: { expected: Expected }) {
  const { category, also = [], route, outcome, effects, asksFor, includes = [], excludes = [] } = expected;
  const t = useMessages();
  const words = useWords();
  const phrases = includes.length + excludes.length;
  return (
    <span className="flex flex-wrap gap-1.5">
      {category !== undefined && <Badge tone="accent">{words.category(category)}</Badge>}
      {[...new Set(also)].map((name) => (
        <Badge key={name} tone="accent">
          + {words.request(name)}
        </Badge>
      ))}
      {route && <Badge>{words.route(route)}</Badge>}
      {outcome && <Badge>{words.outcome(outcome)}</Badge>}
      {asksFor && <Badge tone="agent">{asksFor}</Badge>}
      {effects && <Badge>{t("cases.effects")}</Badge>}
      {phrases > 0 && <Badge>{t("cases.phrases", { phrases })}</Badge>}
    </span>
  );
}
