"use client";

import { useState } from "react";
import { Button } from "@/app/_ui/index.ts";
import { Marked } from "../decision/marks.tsx";
import { findQuotes, type Request } from "../decision/requests.ts";
import { useMessages } from "./messages.ts";

/** Enough to read the question, and little enough to leave the draft in view. */
const BEGINNING = /^(?:.*\n?){1,14}/;
const LONGEST_BEGINNING = 900;
const WEB_ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]])/;

export function PlainText({ text, whole, requests }: { text: string; whole: boolean; requests: Request[] }) {
  const t = useMessages();
  const [asked, setAsked] = useState(false);
  const trimmed = text.trim();
  const usual = trimmed.slice(0, LONGEST_BEGINNING).match(BEGINNING)?.[0] ?? "";
  // No request is cut off.
  const lastAsked = findQuotes(trimmed, requests).at(-1)?.end ?? 0;
  const beginning = trimmed.slice(0, Math.max(usual.replace(/\s\S*$/, "").length, lastAsked));
  const cut = !whole && !asked && trimmed.length - Math.max(usual.length, lastAsked) > 150;
  return (
    <div>
      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
        <Marked text={cut ? `${beginning} …` : trimmed} requests={requests} draw={withLinks} />
      </p>
      {cut && (
        <Button size="sm" className="mt-2" onClick={() => setAsked(true)}>
          {t("showAll")}
        </Button>
      )}
    </div>
  );
}

function withLinks(text: string) {
  // Splitting at a group leaves the addresses in the odd places.
  const parts = text.split(WEB_ADDRESS).map((part, position) => ({ part, position }));
  return parts.map(({ part, position }) =>
    position % 2 === 0 ? (
      part
    ) : (
      <a key={position} href={part} target="_blank" rel="noopener noreferrer nofollow" className="link">
        {part}
      </a>
    ),
  );
}
