"use client";

import { ChevronLeft, ChevronRight, Download, ZoomIn } from "lucide-react";
import { useEffect, useState } from "react";
import { buttonClass, cn, Dialog, IconButton, Note } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { PdfPages } from "./pdf-pages.tsx";

interface PreviewProps {
  files: { name: string; href: string; isPdf: boolean }[];
  at: number;
  /** Undefined closes it. */
  onMove(at: number | undefined): void;
}

export function Preview({ files, at, onMove }: PreviewProps) {
  const t = useMessages();
  const [zoomed, setZoomed] = useState(false);
  const [failed, setFailed] = useState<string>();
  const step = (by: number) => onMove((at + by + files.length) % files.length);
  useEffect(() => {
    // In a zoomed file the arrows scroll.
    const onKey = ({ key }: KeyboardEvent) =>
      !zoomed && /^Arrow(?:Left|Right)$/.test(key) && step(key === "ArrowLeft" ? -1 : 1);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const file = files[at];
  if (!file) return null;
  const { name, href, isPdf } = file;
  const footer = (
    <>
      {files.length > 1 && (
        <span className="mr-auto flex items-center gap-1 text-muted text-sm tabular-nums">
          <IconButton icon={ChevronLeft} label={t("previous")} onClick={() => step(-1)} />
          {at + 1} / {files.length}
          <IconButton icon={ChevronRight} label={t("next")} onClick={() => step(1)} />
        </span>
      )}
      <IconButton
        icon={ZoomIn}
        label={t("zoom")}
        aria-pressed={zoomed}
        onClick={() => setZoomed(!zoomed)}
        className="aria-pressed:text-accent"
      />
      <a download href={href} className={buttonClass()}>
        <Download aria-hidden className="size-4" />
        {t("download")}
      </a>
    </>
  );
  return (
    <Dialog
      size="xl"
      title={<bdi className="wrap-anywhere">{name}</bdi>}
      onOpenChange={() => onMove(undefined)}
      footer={footer}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by the keyboard */}
      <section tabIndex={0} aria-label={name} className="h-[55dvh] overflow-auto rounded-md bg-canvas outline-none">
        <div key={href} className={cn(zoomed ? "w-[250%] sm:w-[160%]" : !isPdf && "h-full")}>
          {failed === href ? (
            <Note title={t("failed")} />
          ) : isPdf ? (
            <PdfPages href={href} onFailure={setFailed} />
          ) : (
            <img
              src={href}
              alt={name}
              onError={() => setFailed(href)}
              className={zoomed ? "w-full" : "size-full object-scale-down"}
            />
          )}
        </div>
      </section>
    </Dialog>
  );
}
