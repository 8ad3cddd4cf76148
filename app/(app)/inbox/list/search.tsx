"use client";

import { ListFilter, Search as SearchIcon } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useHotkeys } from "@/app/_client/index.ts";
import { Button, cn, IconButton, Input, Kbd } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { type Address, FILTERS, type Go } from "../address.ts";
import { Filters } from "./filters.tsx";
import { useMessages } from "./messages.ts";

/** `children` are further buttons for its row. */
export function Search({ address, go, children }: { address: Address; go: Go; children: ReactNode }) {
  const t = useMessages();
  const input = useRef<HTMLInputElement>(null);
  const placeBefore = useRef<string>(undefined);
  const filtered = FILTERS.some((name) => address[name]);
  const [opened, setOpened] = useState(false);
  useHotkeys({ [KEYS.search]: () => input.current?.select() });

  /** A search looks everywhere, and clearing it leads back to where it began. */
  function search(q: string) {
    if (!address.q) placeBefore.current = address.place;
    go({ q, place: q ? "all" : placeBefore.current, conversation: undefined });
  }

  return (
    <search className="shrink-0 px-3 pb-2.5">
      <div className="flex gap-0.5">
        <div className="relative flex grow items-center">
          <SearchIcon aria-hidden className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
          <Input
            ref={input}
            type="search"
            aria-label={t("search")}
            placeholder={t("search")}
            maxLength={500}
            value={address.q ?? ""}
            onValue={search}
            onKeyDown={({ key, currentTarget }) => {
              if (key === "Escape" && address.q) search("");
              if (key === "Enter" || key === "Escape") currentTarget.blur();
            }}
            className="peer border-transparent bg-ink/5 pl-8 text-sm focus:bg-surface"
          />
          {!address.q && (
            <Kbd
              aria-hidden
              keys={KEYS.search}
              className="pointer-events-none absolute right-2 peer-focus:hidden max-md:hidden"
            />
          )}
        </div>
        <IconButton
          icon={ListFilter}
          label={t("filter.title")}
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
          className={cn(filtered && "bg-accent-soft text-accent")}
        />
        {children}
      </div>
      {opened && <Filters address={address} go={go} />}
      {filtered && (
        <Button
          variant="ghost"
          size="sm"
          className="mt-2 w-full"
          onClick={() => go(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}
        >
          {t("filter.clear")}
        </Button>
      )}
    </search>
  );
}
