"use client";

import { Command as List } from "cmdk";
import { Check } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { wordsOf } from "#platform/base/text.ts";
import type { Command } from "../_client/commands.ts";
import { Kbd } from "./button.tsx";
import { cn } from "./cn.ts";
import { Dialog } from "./dialog.tsx";
import { useMessages } from "./messages.ts";

export interface Choice extends Command {
  hint?: string;
  current?: boolean;
}

interface PickerProps {
  title: string;
  /** Undefined while they load. */
  choices: Choice[] | undefined;
  /** One more choice, made from what was typed. */
  fromWords?(words: string): Choice;
  /** The first nine choices each get a digit that picks them, unless they bring their own. */
  numbered?: boolean;
  /** The caller finds the choices for what is typed, so none is sifted out here. */
  onSearch?(words: string): void;
  onClose(): void;
  /** Shown under the list. */
  children?: ReactNode;
}

/** A list to narrow by typing, with or without accents, and to pick from with Enter. */
export function Picker({ title, choices, fromWords, numbered, onSearch, onClose, children }: PickerProps) {
  const t = useMessages();
  const [typed, setTyped] = useState("");
  const wanted = onSearch ? [] : wordsOf(typed);
  const matching = (choices ?? []).filter(({ label }) =>
    wanted.every((word) => wordsOf(label).some((own) => own.startsWith(word))),
  );
  const shown = [...matching, ...(fromWords && wanted.length > 0 ? [fromWords(typed.trim())] : [])].map(
    (choice, at) => ({
      ...choice,
      ...(numbered && { shortcut: typed || at >= 9 ? undefined : (choice.shortcut ?? `${at + 1}`) }),
      value: `${at} ${choice.label}`,
    }),
  );
  function pick({ run }: Choice) {
    // A choice may move the focus, which the open dialog would take back.
    flushSync(onClose);
    run();
  }
  function pickByDigit(event: KeyboardEvent) {
    const choice = numbered && shown.find(({ shortcut }) => shortcut === event.key);
    if (!choice) return;
    event.preventDefault();
    pick(choice);
  }
  return (
    <Dialog bare title={title} onOpenChange={onClose}>
      <List label={title} shouldFilter={false} loop vimBindings={false} className="flex min-h-0 flex-col">
        <List.Input
          value={typed}
          onValueChange={(words) => {
            setTyped(words);
            onSearch?.(words.trim());
          }}
          onKeyDown={pickByDigit}
          placeholder={title}
          className="h-12 shrink-0 border-b bg-transparent px-4 text-lg outline-none"
        />
        {choices && shown.length === 0 && (
          <p className="px-4 pt-6 pb-3 text-center text-muted text-sm">{t("noMatch")}</p>
        )}
        <List.List label={title} className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5">
          {shown.map(({ value, label, hint, icon: Icon, shortcut, current, run }) => (
            <List.Item
              key={value}
              value={value}
              onSelect={() => pick({ label, run })}
              className="flex min-h-9 cursor-default select-none items-center gap-2.5 rounded-md px-2.5 py-1 pointer-coarse:min-h-11 data-[selected=true]:bg-ink/7"
            >
              {Icon && <Icon aria-hidden className="size-4 shrink-0 text-muted" />}
              <span className="flex min-w-0 grow max-sm:flex-col sm:items-center sm:gap-2.5">
                <span className={cn("max-w-full shrink-0 truncate", onSearch && "sm:max-w-[55%]")}>{label}</span>
                <span className="text-muted text-sm max-sm:wrap-anywhere max-sm:line-clamp-2 sm:truncate">{hint}</span>
              </span>
              {current && <Check aria-hidden className="size-4 shrink-0 text-accent" />}
              {shortcut && <Kbd keys={shortcut} className="max-md:hidden" />}
            </List.Item>
          ))}
        </List.List>
      </List>
      {children && <div className="border-t px-4 py-3 text-muted text-sm">{children}</div>}
    </Dialog>
  );
}
