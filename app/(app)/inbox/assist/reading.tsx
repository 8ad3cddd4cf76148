"use client";

import { Languages, Sparkles, X } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { useAction, useCommands } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, IconButton, ProblemNote } from "@/app/_ui/index.ts";
import type { Conversation, Message } from "../conversation.ts";
import { useMessages } from "./messages.ts";
import { useHasModel } from "./use-model.ts";

const LONG = { mails: 4, characters: 4000 };

const MayAsk = createContext(false);

/** Goes around a thread: its summary above it, and translations within. */
export function ReadingHelp({ conversation, children }: { conversation: Conversation; children: ReactNode }) {
  return (
    <MayAsk value={useHasModel() && !conversation.sender.noModel}>
      <Summary conversation={conversation} />
      {children}
    </MayAsk>
  );
}

/** A short thread has no button, but the palette can still summarise it. */
function Summary({ conversation }: { conversation: Conversation }) {
  const t = useMessages();
  const language = useLocale();
  const { id, messages } = conversation;
  const offered = use(MayAsk) && messages.length > 0;
  const { run, pending, data, reset } = useAction("summariseConversation", { refresh: false });
  const command = { label: t("summarise"), icon: Sparkles, run: () => run({ id, language }) };
  useCommands(offered ? [command] : []);
  if (data) {
    const more = data.withheld > 0 ? t("withheld", { count: data.withheld }) : undefined;
    return <ModelText {...data} title={t("summary", { count: data.mails })} more={more} onHide={reset} />;
  }
  const long =
    messages.length >= LONG.mails || messages.reduce((sum, { newText }) => sum + newText.length, 0) > LONG.characters;
  if (!offered || !(long || pending)) return null;
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={Sparkles}
      pending={pending}
      onClick={command.run}
      className="-my-1 self-start"
    >
      {command.label}
    </Button>
  );
}

/** Offered under a mail that is not known to be in the reader's language. */
export function Translation({ mail }: { mail: Message }) {
  const t = useMessages();
  const language = useLocale();
  const offered = use(MayAsk) && mail.language !== language && mail.text.trim() !== "";
  const { run, pending, data, reset } = useAction("translateMail", { refresh: false });
  if (data) return <ModelText {...data} title={t("translation")} onHide={reset} />;
  if (!offered) return null;
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={Languages}
      pending={pending}
      onClick={() => run({ id: mail.id, language })}
      className="-ml-2 self-start font-normal text-xs"
    >
      {t("translateMail")}
    </Button>
  );
}

interface ModelTextProps {
  title: string;
  text: string;
  warnings: Problem[];
  more?: string;
  onHide(): void;
}

function ModelText({ title, text, warnings, more, onHide }: ModelTextProps) {
  const t = useMessages();
  return (
    <section aria-label={title} className="flex flex-col gap-1.5 rounded-lg bg-ink/4 pt-1.5 pr-1.5 pb-3 pl-3">
      <div className="flex items-center gap-1.5 text-muted text-xs">
        <Sparkles aria-hidden className="size-3.5 shrink-0" />
        <h3 className="grow font-medium">{title}</h3>
        <IconButton size="sm" icon={X} label={t("hide")} onClick={onHide} />
      </div>
      <p role="status" dir="auto" className="wrap-anywhere whitespace-pre-wrap pr-1.5">
        {text}
      </p>
      {more && <p className="text-muted text-sm">{more}</p>}
      {warnings.map((warning) => (
        <ProblemNote key={warning.message} tone="warning" problem={warning} className="mr-1.5" />
      ))}
    </section>
  );
}
