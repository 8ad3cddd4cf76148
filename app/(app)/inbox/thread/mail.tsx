"use client";

import { Download, Paperclip } from "lucide-react";
import { type ComponentProps, memo, useState } from "react";
import { downloadUrl } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Avatar, Badge, cn, Note } from "@/app/_ui/index.ts";
import { Translation } from "../assist/reading.tsx";
import type { Message } from "../conversation.ts";
import { Marked, Mood } from "../decision/marks.tsx";
import { findQuotes, NO_REQUESTS, type Request } from "../decision/requests.ts";
import { Attachments } from "../files/attachments.tsx";
import { useMessages as useInboxMessages } from "../messages.ts";
import { MailFrame } from "./mail-frame.tsx";
import { useMessages } from "./messages.ts";
import { PlainText } from "./plain-text.tsx";

const SMALL_LINK =
  "rounded py-1 underline decoration-current/40 underline-offset-2 hover:text-ink aria-pressed:font-medium aria-pressed:text-accent";

interface BodyProps {
  mail: Message;
  /** Those to mark, if their words stand in it. */
  requests?: Request[];
  upset?: boolean;
  urgent?: boolean;
}

export const Mail = memo(function Mail({ unfolded, ...body }: BodyProps & { unfolded: boolean }) {
  const { mail } = body;
  const t = useMessages();
  const common = useInboxMessages();
  const format = useFormat();
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? unfolded;
  const ours = mail.direction === "out";
  const name = mail.from?.name || mail.from?.address || common("noSender");
  const listed = (people: Message["to"]) => ({
    addresses:
      people
        .slice(0, 20)
        .map(({ address }) => address)
        .join(", ") + (people.length > 20 ? "…" : ""),
  });
  return (
    <article className="relative">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className="flex w-[calc(100%-1.5rem)] items-start gap-2.5 rounded text-left text-sm"
      >
        <Avatar
          name={name}
          className={cn("size-7 text-[11px]", open && "mt-1", ours && "bg-accent-soft text-accent")}
        />
        <span className="min-w-0 grow self-center">
          <span className={cn("block", open ? "wrap-anywhere" : "truncate")}>
            <bdi className="mr-1 font-semibold">{name}</bdi>{" "}
            <bdi className="text-muted">{open ? mail.from?.name && mail.from.address : mail.newText.slice(0, 200)}</bdi>
          </span>
          {open && (
            <span className="wrap-anywhere block text-muted text-xs">
              {(["to", "cc", "bcc"] as const)
                .flatMap((line) => (mail[line].length > 0 ? t(line, listed(mail[line])) : []))
                .join(" · ")}
            </span>
          )}
        </span>
        {!open && mail.attachments.length > 0 && (
          <Paperclip aria-hidden className="size-3.5 shrink-0 self-center text-muted" />
        )}
        <span
          title={format.dateTime(mail.receivedAt)}
          className={cn("shrink-0 text-muted text-xs tabular-nums", open ? "mt-[11px]" : "self-center")}
        >
          {format.when(mail.receivedAt)}
        </span>
      </button>
      {open && <Body {...body} />}
      {open && (
        <a
          download
          href={downloadUrl("getMessageSource", { id: mail.id })}
          title={t("source")}
          aria-label={t("source")}
          className="absolute top-1.5 -right-1 rounded p-1.5 text-muted hover:text-ink"
        >
          <Download aria-hidden className="size-3.5" />
        </a>
      )}
    </article>
  );
});

function Body({ mail, requests = NO_REQUESTS, upset, urgent }: BodyProps) {
  const t = useMessages();
  const robot = mail.direction === "in" && mail.automated;
  // A person's mail reads best as the text that the flow read; a newsletter, as it was laid out.
  const [formatted, setFormatted] = useState(Boolean(mail.hasHtml && robot));
  const [quoted, setQuoted] = useState(false);
  const hasNewText = mail.newText.trim() !== "";
  const hasQuote = hasNewText && lettersIn(mail.text) !== lettersIn(mail.newText + mail.signature);
  const whole = quoted || !hasNewText;
  const inBody = findQuotes(mail.newText, requests).map(({ request }) => request);
  const inSubject = findQuotes(mail.subject, requests).flatMap(({ request }) =>
    inBody.includes(request) ? [] : request,
  );
  return (
    <div className="mt-2.5 flex flex-col gap-2 md:pl-[2.375rem]">
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {mail.dmarc === "fail" && (
          <Badge tone="danger" title={t("dmarcHint")}>
            {t("dmarc")}
          </Badge>
        )}
        {robot && <Badge>{t(`automated.${robot}`)}</Badge>}
        <Mood upset={upset} urgent={urgent} />
      </div>
      {inSubject.length > 0 && (
        <p dir="auto" className="wrap-anywhere font-medium">
          <Marked text={mail.subject} requests={inSubject} />
        </p>
      )}
      {formatted ? (
        <MailFrame id={mail.id} requests={requests} />
      ) : (
        <PlainText text={whole ? mail.text : mail.newText} whole={quoted} requests={requests} />
      )}
      {mail.signature && !formatted && !whole && (
        <p className="wrap-anywhere whitespace-pre-wrap text-muted text-sm">{mail.signature}</p>
      )}
      <Translation mail={mail} />
      {mail.noCharset && <Note title={t("noCharset")} className="py-1.5" />}
      {mail.clipped && (mail.cut || !formatted) && <p className="text-muted text-sm">{t("clipped")}</p>}
      {mail.attachments.length > 0 && <Attachments mail={mail} />}
      <div className="flex flex-wrap gap-x-4 text-muted text-xs empty:hidden">
        {hasQuote && !formatted && (
          <Toggle aria-pressed={quoted} onClick={() => setQuoted(!quoted)}>
            {t("quoted")}
          </Toggle>
        )}
        {mail.hasHtml && (
          <Toggle aria-pressed={formatted} onClick={() => setFormatted(!formatted)}>
            {t("formatted")}
          </Toggle>
        )}
      </div>
    </div>
  );
}

const lettersIn = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").length;

function Toggle(props: ComponentProps<"button">) {
  return <button type="button" {...props} className={SMALL_LINK} />;
}
