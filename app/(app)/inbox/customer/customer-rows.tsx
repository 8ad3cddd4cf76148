"use client";

import { useState } from "react";
import type { Row } from "#engine/steps/ports.ts";
import { MINUTE } from "#platform/base/time.ts";
import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Button } from "@/app/_ui/index.ts";
import { useLingering } from "../context/lingering.ts";
import type { Conversation } from "../conversation.ts";
import { useMessages } from "./messages.ts";
import { RowCard } from "./row-card.tsx";
import { useRowWords } from "./use-row-words.ts";

/** Longer than it takes to see that a mail is not the one, so that skimming asks no shop. */
const BEFORE_ASKING_SHOPS = 700;
const AT_FIRST = 3;

type Source = OutputOf<"listCustomerRows">["sources"][number];

interface RowsProps {
  conversation: Conversation;
  /** Rows that the panel shows already, as a choice. */
  besides?: Row[];
}

/** Tables and shops are asked apart, so that a slow shop holds up nothing else. */
export function CustomerRows({ conversation: { id, address }, besides = [] }: RowsProps) {
  const t = useMessages();
  const say = useProblem();
  const tables = useOperation("listCustomerRows", { id, source: "table" }, { enabled: useLingering() });
  const asksShops = useLingering(BEFORE_ASKING_SHOPS) && Boolean(tables.data?.hasShop);
  const shops = useOperation("listCustomerRows", { id, source: "shop" }, { enabled: asksShops, staleTime: MINUTE });
  const problem = tables.problem ?? shops.problem;
  const filled = tables.data?.sources.filter((source) => source.total > 0 || source.problem) ?? [];
  // A shop's order has its times here, and its days in a run.
  const keyOf = (row: Row) => JSON.stringify("status_cs" in row ? row.number : row);
  const offered = new Set(besides.map(keyOf));
  const sources = [...(shops.data?.sources ?? []), ...filled].flatMap((source) => {
    const rows = source.rows.filter((row) => !offered.has(keyOf(row)));
    const total = source.total - source.rows.length + rows.length;
    return total === 0 && source.total > 0 ? [] : { ...source, rows, total };
  });
  return (
    <>
      {tables.data?.hasShop && !shops.data && !problem && <p className="mt-3 text-muted text-xs">{t("asking")}</p>}
      {problem && <p className="mt-3 text-muted text-xs">{say(problem).message}</p>}
      {sources.map((source) => (
        <SourceRows key={`${source.source} ${source.name}`} source={source} address={address} />
      ))}
    </>
  );
}

function SourceRows({ source, address }: { source: Source; address: string }) {
  const t = useMessages();
  const say = useProblem();
  const wordsFor = useRowWords(address);
  const [all, setAll] = useState(false);
  const { name, rows, total, columns, problem } = source;
  const shown = rows.slice(0, all ? undefined : AT_FIRST).map((row, place) => ({ row, place }));
  return (
    <section aria-label={name} className="mt-3">
      <h4 className="mb-1.5 text-muted text-xs first-letter:uppercase">{name}</h4>
      {problem && <p className="text-warning text-xs">{say(problem).message}</p>}
      {!problem && total === 0 && <p className="text-muted text-xs">{t("none")}</p>}
      <ul className="flex flex-col gap-1.5">
        {shown.map(({ row, place }) => (
          <RowCard key={place} words={wordsFor(row, columns)} />
        ))}
      </ul>
      {shown.length < rows.length && (
        <Button variant="ghost" size="sm" className="mt-1 -ml-2" onClick={() => setAll(true)}>
          {t("more", { count: rows.length - shown.length })}
        </Button>
      )}
      {all && total > rows.length && (
        <p className="mt-1.5 text-muted text-xs">{t("beyond", { count: total - rows.length })}</p>
      )}
    </section>
  );
}
