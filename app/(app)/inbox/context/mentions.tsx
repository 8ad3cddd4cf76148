"use client";

import { type KeyboardEvent, useId, useState } from "react";
import { wordsOf } from "#platform/base/text.ts";
import { Avatar } from "@/app/_ui/index.ts";
import { useMessages } from "../triage/messages.ts";

interface Person {
  id: string;
  name: string;
}

const MOST_OFFERED = 6;

/** Those whom the text names after an @. Longer names go first, so that "@Jan Novák" is not also "@Jan". */
export function mentionedIn(text: string, people: Person[]): Person[] {
  const longestFirst = people.toSorted((a, b) => b.name.length - a.name.length);
  const names = [...text.matchAll(/(?<![\p{L}\p{N}])@/gu)].map(({ index }) => {
    const rest = text.slice(index + 1).toLowerCase();
    const fits = ({ name }: Person) =>
      rest.startsWith(name.toLowerCase()) && !/^[\p{L}\p{N}]/u.test(rest.slice(name.length));
    return longestFirst.find(fits)?.name;
  });
  return people.filter(({ name }) => names.includes(name));
}

/** Offers names while one is being typed after an @, which ends `typed`. */
export function useNameOffers(typed: string, people: Person[], complete: (begun: string, name: string) => void) {
  const t = useMessages();
  const id = useId();
  const [moved, move] = useState({ typed, at: 0 });
  const begun = /(?<![\p{L}\p{N}])@([\p{L}\p{N}]*)$/u.exec(typed)?.[1];
  const [word = ""] = wordsOf(begun ?? "");
  const offered =
    begun === undefined
      ? []
      : people.filter(({ name }) => wordsOf(name).some((own) => own.startsWith(word))).slice(0, MOST_OFFERED);
  const at = moved.typed === typed ? moved.at : 0;
  const active = offered[at];

  function onKeyDownCapture(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[event.key];
    if (!active || event.shiftKey || !(step !== undefined || event.key === "Enter" || event.key === "Tab")) return;
    event.preventDefault();
    event.stopPropagation();
    if (step === undefined) complete(begun ?? "", active.name);
    else move({ typed, at: (at + step) % offered.length });
  }

  const list = active && (
    <div
      id={id}
      role="listbox"
      aria-label={t("mention")}
      className="absolute bottom-full left-0 z-10 mb-1 w-64 max-w-full rounded-lg border bg-raised p-1 text-sm shadow-float"
    >
      {offered.map((person) => (
        <div
          key={person.id}
          id={id + person.id}
          role="option"
          tabIndex={-1}
          aria-selected={person === active}
          // The note keeps the focus.
          onMouseDown={(event) => {
            event.preventDefault();
            complete(begun ?? "", person.name);
          }}
          className="flex h-8 cursor-default items-center gap-2 rounded-md px-2 hover:bg-ink/5 aria-selected:bg-ink/7 pointer-coarse:h-10"
        >
          <Avatar name={person.name} className="size-5 text-[9px]" />
          <span className="truncate">{person.name}</span>
        </div>
      ))}
    </div>
  );
  return {
    list,
    field: { onKeyDownCapture, "aria-controls": active && id, "aria-activedescendant": active && id + active.id },
  };
}
