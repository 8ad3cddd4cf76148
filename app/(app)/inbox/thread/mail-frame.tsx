"use client";

import { ImageOff } from "lucide-react";
import { type SyntheticEvent, useEffect, useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Button, Loading, Note, ProblemNote } from "@/app/_ui/index.ts";
import type { Request } from "../decision/requests.ts";
import { FRAME_STYLE, markInFrame } from "./frame-marks.ts";
import { useMessages } from "./messages.ts";

/** Without `allow-scripts` nothing runs inside. Sharing our origin only lets this page measure the mail's height. */
const SANDBOX = "allow-same-origin allow-popups allow-popups-to-escape-sandbox";
const MARGIN = 16;
const STYLE = `html{overflow:auto}body{margin:${MARGIN}px;font:14px/1.55 system-ui,sans-serif;color:#1d1e22;overflow-wrap:break-word}img{max-width:100%;height:auto}`;
/** First widths give way. If that is not enough, the columns of the layout go under each other; a table with headings stays one. */
const REFLOW = `.fluid body *{min-width:0!important;max-width:100%!important;box-sizing:border-box;overflow-wrap:break-word}.fluid :is(table,td,th,col,div){width:auto!important;white-space:normal!important}.fluid table{width:100%!important}.fluid img{height:auto!important}.fluid pre{white-space:pre-wrap!important}.fluid a{overflow-wrap:anywhere}.stacked :is(table,tbody,tr,td):not(table:has(>*>tr>th),table:has(>*>tr>th) *){display:block!important}.stacked table:has(>*>tr>th){display:block;overflow-x:auto}`;
/** Smaller than this, text is hard to read, and scrolling is the lesser evil. */
const SMALLEST = 0.85;

/** The server has sanitised the HTML. The sandbox and the frame's own policy hold even if that let something by. */
export function MailFrame({ id, requests }: { id: string; requests: Request[] }) {
  const t = useMessages();
  const [remoteImages, setRemoteImages] = useState(false);
  const { data, problem, loading } = useOperation("getMessageHtml", { id, remoteImages });
  const [inside, setInside] = useState<Document | null>(null);
  useEffect(() => (inside && requests.length > 0 ? markInFrame(inside, requests) : undefined), [inside, requests]);
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:${remoteImages ? " https: http:" : ""}`;
  return (
    <>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data && data.blockedImages > 0 && (
        <Note
          icon={ImageOff}
          actions={
            <Button size="sm" onClick={() => setRemoteImages(true)}>
              {t("showImages")}
            </Button>
          }
        >
          {t("images", { count: data.blockedImages })}
        </Note>
      )}
      {data && (
        <iframe
          title={t("frame")}
          sandbox={SANDBOX}
          referrerPolicy="no-referrer"
          onLoad={(event) => {
            fit(event);
            setInside(event.currentTarget.contentDocument);
          }}
          srcDoc={`<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><style>${STYLE}${REFLOW}${FRAME_STYLE}</style>${data.html}`}
          className="scheme-light box-content h-40 w-[calc(100%-2px)] rounded-lg border bg-white"
        />
      )}
    </>
  );
}

function fit({ currentTarget: frame }: SyntheticEvent<HTMLIFrameElement>) {
  const inside = frame.contentDocument;
  if (!inside) return;
  // Newsletters are laid out at a fixed width, usually 600 px. A little too wide, they shrink; on a phone they reflow.
  const share = () => (frame.clientWidth - MARGIN) / inside.documentElement.scrollWidth;
  const tooWide = () => inside.documentElement.scrollWidth > frame.clientWidth;
  for (const layout of ["fluid", "stacked"])
    if (tooWide() && share() < SMALLEST) inside.documentElement.classList.add(layout);
  if (tooWide()) inside.body.style.zoom = String(Math.max(SMALLEST, share()));
  frame.style.height = `${inside.documentElement.scrollHeight}px`;
  // A click in the mail moves the focus there, and the inbox's keys should go on working.
  inside.addEventListener("keydown", (event) => {
    if (!window.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}
