"use client";

import { clip } from "#platform/base/text.ts";
import { downloadUrl } from "@/app/_client/index.ts";
import { Facts } from "@/app/_ui/index.ts";
import type { Conversation, Draft } from "../conversation.ts";
import { FileChip } from "../files/file-chip.tsx";
import { useMessages } from "./messages.ts";

/** A webhook exactly as it goes, and what came back. */
export function Exchange({ draft, files }: { draft: Draft; files: Conversation["files"] }) {
  const t = useMessages();
  const { secret, change } = draft.notes;
  const lines = [
    [change?.method ?? "POST", draft.to],
    [t("secret"), secret],
    [t("key"), draft.id],
  ];
  const received = files.filter(({ id }) => draft.attachments.includes(id));
  return (
    <div className="flex w-full min-w-0 flex-col gap-3 text-sm">
      <Facts of={lines.filter(([, value]) => value)} className="[&>dd:first-of-type]:font-medium" />
      <Json title={t("body")} value={draft.text || undefined} />
      <Json title={t(change?.told ? "told" : "answer")} value={change?.told?.value ?? change?.answer} longest={5000} />
      {received.length > 0 && (
        <div className="flex flex-wrap gap-1.5">
          {received.map(({ id: fileId, name, size }) => (
            <FileChip
              key={fileId}
              name={name}
              size={size}
              href={downloadUrl("getDraftAttachment", { id: draft.id, fileId })}
            />
          ))}
        </div>
      )}
    </div>
  );
}

function Json({ title, value, longest = Infinity }: { title: string; value: unknown; longest?: number }) {
  if (value === undefined) return null;
  return (
    <section aria-label={title}>
      <h4 className="mb-1 font-medium text-muted text-xs">{title}</h4>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-sunken px-3 py-2 font-mono text-xs">
        {clip(typeof value === "string" ? value : JSON.stringify(value, null, 2), longest)}
      </pre>
    </section>
  );
}
