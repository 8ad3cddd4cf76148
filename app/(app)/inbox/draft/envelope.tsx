"use client";

import { ReplyAll, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/app/_ui/index.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

const BARE_INPUT = "h-6 min-w-32 grow rounded-xs bg-transparent pointer-coarse:focus:text-lg";

/** Exactly who gets it. Addresses are never shortened or replaced by names. */
export function Envelope({ view, editable }: { view: SteadyView; editable: boolean }) {
  const t = useMessages();
  const { conversation, draft, content, editor } = view;
  const [addingCc, setAddingCc] = useState(false);
  const kind = draft?.kind ?? "reply";
  const to = draft?.to ?? conversation.address;
  const from = conversation.messages.find(({ id }) => id === conversation.latestMessageId)?.from?.address;
  const mayCopy = editable && kind === "reply";
  const left = conversation.others.filter((address) => !content.cc.includes(address));
  const asked = conversation.otherReplyTo.filter((address) => left.includes(address));
  const add = (addresses: string[]) => editor.change({ cc: [...new Set([...content.cc, ...addresses])] });
  if (kind === "webhook")
    return (
      <dl className="border-b px-4 py-2 text-sm">
        <Line label={t("url")}>{to}</Line>
      </dl>
    );
  return (
    <dl className="border-b px-4 py-2 text-sm">
      <Line label={t("from")}>{conversation.replyFrom}</Line>
      <Line label={t("to")}>
        <span className="grow basis-0 font-medium">{to}</span>
        {mayCopy && left.length > 0 && (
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
        {mayCopy && !addingCc && content.cc.length === 0 && (
          <Button variant="ghost" size="sm" className="-mr-2 h-6" onClick={() => setAddingCc(true)}>
            {t("cc")}
          </Button>
        )}
        {kind === "reply" && from && from !== to && (
          <span className="basis-full text-warning text-xs">{t("notSender", { from })}</span>
        )}
        {mayCopy && asked.length > 0 && (
          <span className="flex basis-full flex-wrap items-center gap-x-3.5 text-muted text-xs">
            {t("alsoAsks", { addresses: asked.join(", ") })}
            <Button variant="ghost" size="sm" className="-ml-2 h-6 text-accent text-xs" onClick={() => add(asked)}>
              {t("addAsked")}
            </Button>
          </span>
        )}
      </Line>
      {(addingCc || content.cc.length > 0) && (
        <Line label={t("cc")}>
          {content.cc.map((address) => (
            <span key={address} className="flex items-center rounded bg-sunken pl-1.5 font-medium">
              {address}
              {mayCopy && (
                <button
                  type="button"
                  aria-label={t("removeCc", { address })}
                  onClick={() => editor.change({ cc: content.cc.filter((other) => other !== address) })}
                  className="flex size-6 shrink-0 items-center justify-center text-muted hover:text-ink"
                >
                  <X aria-hidden className="size-3" />
                </button>
              )}
            </span>
          ))}
          {mayCopy && <AddressInput focused={addingCc} onAdd={add} />}
        </Line>
      )}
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

/** What is typed becomes a recipient on Enter, on a comma, or when the focus leaves. */
function AddressInput({ focused, onAdd }: { focused: boolean; onAdd(addresses: string[]): void }) {
  const t = useMessages();
  function commit(input: HTMLInputElement) {
    // A pasted "Name <address>" is as good as a bare address.
    const addresses = input.value.toLowerCase().match(/[^\s<>,;"]+@[^\s<>,;"]+/g) ?? input.value.match(/\S+/g);
    if (addresses) onAdd(addresses);
    input.value = "";
  }
  return (
    <input
      aria-label={t("cc")}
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
