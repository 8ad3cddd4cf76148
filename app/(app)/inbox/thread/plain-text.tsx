"use client";

import { useState } from "react";
import { Button } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** Enough to read the question, and little enough to leave the draft in view. */
const BEGINNING = /^(?:.*\n?){1,14}/;
const LONGEST_BEGINNING = 900;
const WEB_ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]])/;

export function PlainText({ text, whole }: { text: string; whole: boolean }) {
  const t = useMessages();
  const [asked, setAsked] = useState(false);
  const trimmed = text.trim();
  const beginning = trimmed.slice(0, LONGEST_BEGINNING).match(BEGINNING)?.[0] ?? "";
  const cut = !whole && !asked && trimmed.length - beginning.length > 150;
  // Splitting at a group leaves the addresses in the odd places.
  const parts = (cut ? `${beginning.replace(/\s\S*$/, "")} …` : trimmed)
    .split(WEB_ADDRESS)
    .map((part, position) => ({ part, position }));
  return (
    <div>
      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
        {parts.map(({ part, position }) =>
          position % 2 === 0 ? (
            part
          ) : (
            <a key={position} href={part} target="_blank" rel="noopener noreferrer nofollow" className="link">
              {part}
            </a>
          ),
        )}
      </p>
      {cut && (
        <Button size="sm" className="mt-2" onClick={() => setAsked(true)}>
          {t("showAll")}
        </Button>
      )}
    </div>
  );
}
