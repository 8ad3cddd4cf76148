"use client";

import { type Command, useAction } from "@/app/_client/index.ts";
import { Badge, Button, Kbd, Picker } from "@/app/_ui/index.ts";
import type { SteadyView } from "../steady-view.ts";
import { rowChoiceIn } from "./choice.ts";
import { useMessages } from "./messages.ts";
import { RowCard } from "./row-card.tsx";
import { useRowWords } from "./use-row-words.ts";

function useRowChoices({ conversation, follow }: SteadyView) {
  const pick = useAction("pickRow");
  const wordsFor = useRowWords(conversation.address);
  const choice = rowChoiceIn(conversation);
  return (choice?.rows ?? []).map((found, row) => ({
    row,
    words: wordsFor(found),
    current: row === choice?.inUse,
    run: () => choice && follow(() => pick.run({ id: choice.runId, position: choice.position, row })),
  }));
}

export function PickRow({ view, onClose }: { view: SteadyView; onClose(): void }) {
  const t = useMessages();
  const choices = useRowChoices(view).map(({ words, current, run }) => ({
    label: words.name,
    hint: words.gist,
    current,
    run,
  }));
  return <Picker title={t("which")} choices={choices} onClose={onClose} />;
}

/** The same choice in the side panel, where each row can be read in full first. */
export function RowChoice({ view, pickRow }: { view: SteadyView; pickRow: Command }) {
  const t = useMessages();
  const choices = useRowChoices(view);
  return (
    <section aria-label={t("which")} className="mt-3">
      <h4 className="mb-1.5 flex items-center justify-between font-medium text-xs">
        {t("which")}
        {pickRow.shortcut && <Kbd aria-hidden keys={pickRow.shortcut} className="max-md:hidden" />}
      </h4>
      <ul className="flex flex-col gap-1.5">
        {choices.map(({ row, words, current, run }) => (
          <RowCard key={row} words={words}>
            {current ? (
              <Badge tone="accent">{t("inUse")}</Badge>
            ) : (
              <Button size="sm" aria-label={`${t("use")}: ${words.name}`} disabled={view.busy} onClick={run}>
                {t("use")}
              </Button>
            )}
          </RowCard>
        ))}
      </ul>
    </section>
  );
}
