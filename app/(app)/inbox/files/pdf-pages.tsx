"use client";

import { useEffect, useRef, useState } from "react";
import { Button, Loading } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const PAGES_AT_ONCE = 5;
/** In pixels, whatever size the page claims. A phone has little memory for canvases. */
const LONGEST_SIDE = 2000;
const LARGEST_IMAGE = 50e6;

type Pdf = Awaited<ReturnType<typeof open>>;

interface PdfProps {
  href: string;
  onFailure(href: string): void;
}

/** The pages are only painted. A PDF's scripts, links and forms need layers of PDF.js that are never loaded. */
export function PdfPages({ href, onFailure }: PdfProps) {
  const t = useMessages();
  const [pdf, setPdf] = useState<Pdf>();
  const [wanted, setWanted] = useState(PAGES_AT_ONCE);
  useEffect(() => {
    const left = new AbortController();
    open(href, left.signal).then(setPdf, () => left.signal.aborted || onFailure(href));
    return () => left.abort();
  }, [href, onFailure]);
  if (!pdf) return <Loading />;
  const numbers = Array.from({ length: Math.min(wanted, pdf.numPages) }, (_, at) => at + 1);
  return (
    <div className="flex flex-col gap-2 p-2">
      {numbers.map((number) => (
        <Page key={number} {...{ pdf, number, href, onFailure }} />
      ))}
      {pdf.numPages > wanted && (
        <Button onClick={() => setWanted(wanted + PAGES_AT_ONCE)}>
          {t("morePages", { count: pdf.numPages - wanted })}
        </Button>
      )}
    </div>
  );
}

async function open(href: string, signal: AbortSignal) {
  const [{ getDocument }, data] = await Promise.all([
    import("unpdf/pdfjs"),
    fetch(href, { signal }).then((response) => response.arrayBuffer()),
  ]);
  signal.throwIfAborted();
  // The page's policy allows no WebAssembly.
  const task = getDocument({ data, useWasm: false, maxImageSize: LARGEST_IMAGE, verbosity: 0 });
  signal.addEventListener("abort", () => void task.destroy());
  return task.promise;
}

function Page({ pdf, number, href, onFailure }: PdfProps & { pdf: Pdf; number: number }) {
  const t = useMessages();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [text, setText] = useState<string>();
  useEffect(() => {
    async function paint() {
      const page = await pdf.getPage(number);
      if (!canvas.current) return;
      const { width, height } = page.getViewport({ scale: 1 });
      const viewport = page.getViewport({ scale: LONGEST_SIDE / Math.max(width, height) });
      Object.assign(canvas.current, { width: viewport.width, height: viewport.height });
      await page.render({ canvas: canvas.current, viewport }).promise;
      setText((await page.getTextContent()).items.map((item) => ("str" in item ? item.str : "")).join(" "));
    }
    paint().catch(() => canvas.current && onFailure(href));
  }, [pdf, number, href, onFailure]);
  return (
    <figure aria-label={t("page", { page: `${number}`, pages: `${pdf.numPages}` })} className="relative">
      <canvas ref={canvas} className="w-full border bg-white" />
      <p className="sr-only">{text}</p>
    </figure>
  );
}
