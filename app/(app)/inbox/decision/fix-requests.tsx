"use client";

import { Plus, X } from "lucide-react";
import { useState } from "react";
import { type Asked, LONGEST_QUOTE, MOST_REQUESTS, sentencesIn } from "#engine/decision/reading.ts";
import { clip } from "#platform/base/text.ts";
import { useAction } from "@/app/_client/index.ts";
import { Button, CancelOr, Dialog, IconButton, Options, Select, toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import type { DialogProps } from "../actions/dialogs.tsx";
import { lastSorting } from "../conversation.ts";
import { useMessages } from "./messages.ts";

const MOST_SENTENCES = 60;

/** Adds a request that was missed, removes one that is none, or changes its category. */
export function FixRequests({ view, actions: { closeDialog } }: DialogProps) {
  const t = useMessages();
  const correct = useAction("correctCategory");
  const { run, messages, unanswered } = view.conversation;
  const { asked = [], categories = [] } = lastSorting(view.conversation) ?? {};
  const [rows, setRows] = useState(() =>
    asked.map((one, key) => ({ ...one, category: categories.find((name) => name === one.category) ?? null, key })),
  );
  const mails = messages.filter(({ id }) => id === run?.messageId || unanswered.includes(id));
  const sentences = sentencesIn(mails.map((mail) => ({ ...mail, references: [] })))
    .slice(0, MOST_SENTENCES)
    .map((sentence) => clip(sentence, LONGEST_QUOTE));
  const quotes = [...new Set([...sentences, ...asked.flatMap(({ quote }) => quote ?? [])])];
  const change = (key: number, part: Partial<Asked>) =>
    setRows(rows.map((row) => (row.key === key ? { ...row, ...part } : row)));

  function submit() {
    closeDialog();
    const requests = rows.map(({ category, quote }) => ({ category, quote }));
    if (run) void view.follow(async () => (await correct.run({ id: run.id, requests })) && toast(t("correct.saved")));
  }
  return (
    <Dialog
      size="lg"
      onOpenChange={closeDialog}
      title={t("correct.title")}
      description={t("correct.hint")}
      onSubmit={submit}
      footer={<CancelOr action={t("save")} shortcut={KEYS.approveTyping} />}
    >
      <ol className="mb-3 flex flex-col gap-3 sm:gap-2">
        {rows.map(({ key, category, quote }, place) => {
          const number = place + 1;
          return (
            <li
              key={key}
              className="grid grid-cols-[1rem_1fr_auto] items-center gap-2 sm:grid-cols-[1rem_12rem_1fr_auto]"
            >
              <span aria-hidden className="text-muted text-sm tabular-nums">
                {number}
              </span>
              <Select
                aria-label={t("correct.category", { number })}
                autoFocus={key >= asked.length}
                value={category ?? ""}
                onValue={(value) => change(key, { category: value || null })}
              >
                <Options of={categories} />
                <option value="">{t("somethingElse")}</option>
              </Select>
              <Select
                aria-label={t("correct.quote", { number })}
                value={quote ?? ""}
                onValue={(value) => change(key, { quote: value || undefined })}
                className="max-sm:col-start-2 max-sm:row-start-2"
              >
                <option value="">{t("correct.noQuote")}</option>
                <Options of={quotes} label={(words) => clip(words, 90)} />
              </Select>
              <IconButton
                icon={X}
                label={t("correct.remove", { number })}
                disabled={rows.length === 1}
                onClick={() => setRows(rows.toSpliced(place, 1))}
              />
            </li>
          );
        })}
      </ol>
      <Button
        size="sm"
        icon={Plus}
        disabled={rows.length >= MOST_REQUESTS}
        onClick={() =>
          setRows([
            ...rows,
            { category: null, quote: undefined, key: Math.max(asked.length - 1, ...rows.map(({ key }) => key)) + 1 },
          ])
        }
      >
        {t("correct.add")}
      </Button>
    </Dialog>
  );
}
