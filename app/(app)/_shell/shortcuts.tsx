"use client";

import { Dialog, Kbd } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** The inbox's keys. Its commands and this sheet both read them here. */
export const KEYS = {
  approve: "a",
  approveTyping: "mod+enter",
  approveAll: "mod+shift+enter",
  edit: "e",
  reject: "x",
  redo: "r",
  close: "d",
  category: "c",
  agent: "g",
  settle: "s",
  fixRequests: "f",
  pickRow: "o",
  merge: "shift+j",
  split: "shift+s",
  batch: "b",
  undo: "z",
  next: "j",
  previous: "k",
  places: "1–9",
  latest: "u",
  search: "/",
  palette: "mod+k",
  leave: "escape",
  assign: "i",
  snooze: "h",
  note: "n",
  tag: "t",
  priority: "p",
  mine: "m",
  select: "v",
  selectAll: "shift+v",
  snippet: "mod+;",
  help: "mod+.",
  promise: "y",
  promiseTyping: "mod+,",
  newMail: "w",
  writeAbout: "shift+w",
  forward: "shift+f",
  answerForwarded: "shift+e",
  bold: "mod+b",
  link: "mod+shift+k",
  bullets: "mod+shift+8",
  numbers: "mod+shift+7",
} as const;

const GROUPS = [
  ["decide", ["approve", "approveTyping", "reject", "redo", "close", "batch", "select", "selectAll", "undo"]],
  ["steer", ["pickRow", "agent", "settle", "approveAll", "category", "fixRequests"]],
  ["move", ["next", "previous", "places", "mine", "latest", "search", "palette"]],
  ["together", ["assign", "tag", "priority", "snooze", "promise", "note", "merge", "split"]],
  ["write", ["edit", "newMail", "writeAbout", "forward", "answerForwarded"]],
  ["typing", ["snippet", "help", "promiseTyping", "bold", "link", "bullets", "numbers", "leave"]],
] as const;

export function Shortcuts({ onClose }: { onClose(): void }) {
  const t = useMessages();
  return (
    <Dialog size="xl" title={t("keys.title")} onOpenChange={onClose}>
      <div className="gap-8 sm:columns-2 lg:columns-3">
        {GROUPS.map(([group, names]) => (
          <section key={group} className="mb-5 break-inside-avoid">
            <h3 className="mb-1 font-medium text-muted text-xs">{t(`keys.${group}`)}</h3>
            <dl>
              {names.map((name) => (
                <div key={name} className="flex min-h-8 items-center justify-between gap-4 text-sm">
                  <dt>{t(`keys.${name}`)}</dt>
                  <dd className="shrink-0">
                    <Kbd keys={KEYS[name]} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
