"use client";

import { Bold, Link, List, ListOrdered } from "lucide-react";
import { type Ref, useState } from "react";
import { isAddress } from "#engine/mail/address.ts";
import { isLink, linksOf } from "#engine/mail/formatted.ts";
import { cn, Field, FormDialog, IconButton, Input } from "@/app/_ui/index.ts";
import { FORMATTED, FormattedText } from "./formatted-text.tsx";
import { BOX, MarkedTextarea } from "./marked-textarea.tsx";
import { useMessages } from "./messages.ts";
import type { DraftProps } from "./standing.tsx";
import type { Composer } from "./use-composer.ts";

interface TextProps extends Omit<DraftProps, "actions"> {
  composer: Composer;
  editable: boolean;
  marks: string[];
}

/** The draft's words: in a text area, in the formatting editor, or formatted and only to be read. */
export function DraftText({ view, text, composer, editable, marks }: TextProps) {
  const t = useMessages();
  const { draft, content, editor, dirty } = view;
  const kind = draft?.kind ?? "reply";
  const hidden = (content.formatted ?? []).flatMap(({ spans }) => linksOf(spans)).filter((link) => link.hidden);
  const common = { ref: text as Ref<never>, onKeyDown: composer.onKeyDown };
  return (
    <>
      {composer.isRich ? (
        <div key="editor" {...common} data-text className={cn(BOX, FORMATTED, "outline-none")} />
      ) : content.formatted ? (
        <FormattedText {...common} tabIndex={-1} lines={content.formatted} className={cn(BOX, "whitespace-normal")} />
      ) : (
        <MarkedTextarea
          {...common}
          data-text
          aria-label={t("text")}
          placeholder={
            editable
              ? t(kind !== "reply" ? "coveringNote" : draft?.answers === "" ? "newPlaceholder" : "placeholder")
              : undefined
          }
          value={content.text}
          marks={marks}
          readOnly={!editable}
          autoFocus={
            editable && !dirty && (!draft || (draft.revision === 1 && draft.unfinished === "new" && !draft.text))
          }
          onFocus={editable ? composer.prepare : undefined}
          onChange={({ target }) => editor.change({ text: target.value })}
          onKeyDown={(event) =>
            event.key === "Escape" && !draft && !dirty ? editor.write(false) : composer.onKeyDown(event)
          }
        />
      )}
      {hidden.length > 0 && (
        <ul aria-label={t("format.links")} className="wrap-anywhere px-4 pb-3 text-muted text-xs">
          {[...new Set(hidden.map(({ words, link }) => `${words} → ${link}`))].map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
      {composer.linking && <LinkDialog address={composer.linking.address} onClose={composer.endLinking} />}
    </>
  );
}

const ICONS = { bold: Bold, link: Link, bullets: List, numbers: ListOrdered };

export function StyleButtons({ composer: { apply, styles } }: { composer: Composer }) {
  const t = useMessages();
  return (["bold", "link", "bullets", "numbers"] as const).map((style) => (
    <IconButton
      key={style}
      size="sm"
      icon={ICONS[style]}
      label={t(`format.${style}`)}
      aria-pressed={style === "link" ? undefined : (styles?.[style] ?? false)}
      // The text keeps the focus, and a phone its keyboard.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => apply(style)}
      className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
    />
  ));
}

function LinkDialog({ address, onClose }: { address: string; onClose(address?: string): void }) {
  const t = useMessages();
  const [wrong, setWrong] = useState(false);
  function submit(form: FormData) {
    const typed = String(form.get("address")).trim();
    const bare = /^[\p{L}\p{N}-]+\.\S+$/u.test(typed) ? `https://${typed}` : typed;
    const link = isAddress(typed) ? `mailto:${typed}` : bare;
    if (typed && !isLink(link)) setWrong(true);
    else onClose(link);
  }
  return (
    <FormDialog size="sm" title={t("format.link")} action={t("save")} onOpenChange={() => onClose()} onSubmit={submit}>
      <Field label={t("format.address")} hint={address && t("format.unlink")} error={wrong && t("format.notLink")}>
        <Input name="address" defaultValue={address} inputMode="url" autoCapitalize="none" maxLength={1900} />
      </Field>
    </FormDialog>
  );
}
