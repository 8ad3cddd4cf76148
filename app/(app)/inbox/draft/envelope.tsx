"use client";

import { ChevronDown, Pencil, ReplyAll, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/app/_ui/index.ts";
import { addressesIn, oneAddressIn } from "../compose/recipient.tsx";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

const COPIES = ["cc", "bcc"] as const;
type Copies = (typeof COPIES)[number];

const BARE_INPUT = "h-6 min-w-32 grow rounded-xs bg-transparent pointer-coarse:focus:text-lg";

/** Exactly who gets it. Addresses are never shortened or replaced by names. */
export function Envelope({ view, editable }: { view: SteadyView; editable: boolean }) {
  const t = useMessages();
  const { conversation, draft, content, editor } = view;
  const [asked, ask] = useState<("to" | "cc" | "bcc")[]>([]);
  const kind = draft?.kind ?? "reply";
  const to = content.to ?? conversation.address;
  const from = conversation.messages.find(({ id }) => id === conversation.latestMessageId)?.from?.address;
  const answering = editable && kind === "reply";
  const left = conversation.others.filter((address) => address !== to && !content.cc.includes(address));
  const alsoAsked = conversation.otherReplyTo.filter((address) => left.includes(address));
  const add = (addresses: string[], line: Copies = "cc") =>
    editor.change({ [line]: [...new Set([...content[line], ...addresses])] });
  const shown = (line: Copies) => asked.includes(line) || content[line].length > 0;
  const unshown = COPIES.filter((line) => editable && !shown(line));
  function readdress(typed: string) {
    const address = oneAddressIn(typed);
    if (address && address !== to) editor.change({ to: address });
    ask(asked.filter((line) => line !== "to"));
  }
  return (
    <dl className="border-b px-4 py-2 text-sm">
      <Line label={t("from")}>{conversation.replyFrom}</Line>
      <Line label={t("to")}>
        {editable && asked.includes("to") ? (
          <AddressInput label={t("to")} focused initial={to} onDone={readdress} />
        ) : (
          <span className="flex min-w-0 grow basis-0 items-center gap-1 font-medium">
            <span>
              {to.replace(/@.*/, "")}
              <wbr />
              {to.match(/@.*/)}
            </span>
            {editable && (
              <IconButton
                size="sm"
                icon={Pencil}
                label={t("changeTo")}
                className="h-6 [&>svg]:size-3.5"
                onClick={() => ask([...asked, "to"])}
              />
            )}
          </span>
        )}
        <span className="-mr-2 ml-auto flex empty:hidden">
          {answering && left.length > 0 && (
            <Button
              variant="ghost"
              size="sm"
              icon={ReplyAll}
              title={left.join(", ")}
              className="h-6"
              onClick={() => add(left)}
            >
              <span className="max-sm:sr-only">{t("replyAll")}</span>
            </Button>
          )}
          {unshown.map((line) => (
            <Button
              key={line}
              variant="ghost"
              size="sm"
              className="h-6 max-sm:hidden"
              onClick={() => ask([...asked, line])}
            >
              {t(line)}
            </Button>
          ))}
          {unshown.length > 0 && (
            <IconButton
              size="sm"
              icon={ChevronDown}
              label={unshown.map((line) => t(line)).join(", ")}
              className="h-6 sm:hidden"
              onClick={() => ask([...asked, ...unshown.toReversed()])}
            />
          )}
        </span>
        {kind === "reply" && from && from !== to && (
          <span className="basis-full text-warning text-xs">
            {to === conversation.address ? t("notSender", { from }) : t("otherTo", { address: conversation.address })}
          </span>
        )}
        {answering && alsoAsked.length > 0 && (
          <span className="flex basis-full flex-wrap items-center gap-x-3.5 text-muted text-xs">
            {t("alsoAsks", { addresses: alsoAsked.join(", ") })}
            <Button variant="ghost" size="sm" className="-ml-2 h-6 text-accent text-xs" onClick={() => add(alsoAsked)}>
              {t("addAsked")}
            </Button>
          </span>
        )}
      </Line>
      {COPIES.filter(shown).map((line) => (
        <Line key={line} label={t(line)}>
          {content[line].map((address) => (
            <span key={address} className="flex items-center rounded bg-sunken pl-1.5 font-medium">
              {address}
              {editable && (
                <button
                  type="button"
                  aria-label={t("removeCc", { address })}
                  onClick={() => editor.change({ [line]: content[line].filter((other) => other !== address) })}
                  className="flex size-6 shrink-0 items-center justify-center text-muted hover:text-ink"
                >
                  <X aria-hidden className="size-3" />
                </button>
              )}
            </span>
          ))}
          {editable && (
            <AddressInput
              label={t(line)}
              focused={asked.at(-1) === line}
              onDone={(typed) => typed.trim() && add(addressesIn(typed), line)}
            />
          )}
        </Line>
      ))}
      {content.subject !== undefined && (
        <Line label={t("subject")}>
          <input
            aria-label={t("subject")}
            value={content.subject}
            readOnly={!editable}
            maxLength={500}
            onChange={({ target }) => editor.change({ subject: target.value })}
            className={`${BARE_INPUT} w-0 truncate`}
          />
        </Line>
      )}
    </dl>
  );
}

function Line({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex min-h-6 items-baseline gap-2">
      <dt className="w-14 shrink-0 text-muted">{label}</dt>
      <dd className="wrap-anywhere flex min-w-0 grow flex-wrap items-center gap-x-1.5 gap-y-0.5">{children}</dd>
    </div>
  );
}

interface AddressInputProps {
  label: string;
  focused: boolean;
  initial?: string;
  onDone(typed: string): void;
}

/** What is typed becomes a recipient on Enter, on a comma, or when the focus leaves. */
function AddressInput({ label, focused, initial, onDone }: AddressInputProps) {
  const t = useMessages();
  function commit(input: HTMLInputElement) {
    const typed = input.value;
    input.value = "";
    onDone(typed);
  }
  return (
    <input
      aria-label={label}
      defaultValue={initial}
      onFocus={({ currentTarget }) => currentTarget.select()}
      placeholder={t("addCc")}
      inputMode="email"
      autoCapitalize="none"
      // biome-ignore lint/a11y/noAutofocus: the person has just asked for this field.
      autoFocus={focused}
      onBlur={({ currentTarget }) => commit(currentTarget)}
      onKeyDown={(event) => {
        if (!["Enter", ",", ";"].includes(event.key) || !event.currentTarget.value) return;
        event.preventDefault();
        commit(event.currentTarget);
      }}
      className={BARE_INPUT}
    />
  );
}
