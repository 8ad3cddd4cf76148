"use client";

import { FileText } from "lucide-react";
import { useState } from "react";
import { downloadUrl, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { useLingering } from "../context/lingering.ts";
import type { Message } from "../conversation.ts";
import { FileChip } from "./file-chip.tsx";
import { Preview } from "./preview.tsx";

/** A mail can have hundreds, and the server unpacks it for each. */
const MOST_THUMBNAILS = 8;
const CLAIMS_PREVIEW = /^(?:image\/(?:png|jpeg|gif|webp|avif)|application\/pdf)$/;

/** The server says by their content which files can be shown. All others only download. */
export function Attachments({ mail: { id, attachments } }: { mail: Message }) {
  const format = useFormat();
  const { data, problem } = useOperation("listPreviews", { id }, { enabled: useLingering(), staleTime: Infinity });
  const [open, setOpen] = useState<number>();
  const files = attachments.map(({ name, size, type }, position) => ({
    name,
    size,
    href: downloadUrl("getAttachment", { id, position }),
    // Until the server has looked, the claimed type only keeps a place, so that the draft below does not move.
    type: data || problem ? data?.types[position] : CLAIMS_PREVIEW.test(type) && type,
  }));
  const previews = files.flatMap((file) => (file.type ? { ...file, isPdf: file.type === "application/pdf" } : []));
  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {previews.map(({ name, size, href, isPdf }, at) => (
          <button
            key={href}
            type="button"
            title={name}
            disabled={!data}
            aria-haspopup="dialog"
            onClick={() => setOpen(at)}
            className="w-28 overflow-hidden rounded-md border bg-surface text-left text-xs hover:border-line-strong"
          >
            {!data || isPdf || at >= MOST_THUMBNAILS ? (
              <span className="flex h-20 flex-col items-center justify-center gap-1 bg-canvas text-muted">
                <FileText aria-hidden className="size-6" />
                {format.bytes(size)}
              </span>
            ) : (
              <img src={href} alt="" loading="lazy" decoding="async" className="h-20 w-full bg-canvas object-cover" />
            )}
            <bdi className="block truncate px-2 py-1">{name}</bdi>
          </button>
        ))}
      </div>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {files.map(({ type, ...file }) => !type && <FileChip key={file.href} {...file} />)}
      </div>
      {open !== undefined && <Preview files={previews} at={open} onMove={setOpen} />}
    </>
  );
}
