import { ArrowRight } from "lucide-react";
import { useState } from "react";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Note } from "@/app/_ui/index.ts";
import { PanelSection } from "../_editor/panel.tsx";
import { Changes } from "./changes.tsx";
import { useMessages } from "./messages.ts";
import type { Replay } from "./results.tsx";
import { RouteBadge } from "./route-badge.tsx";

const FIRST_MAILS = 3;

/** Each difference once, the commonest first, with mails that open in Try it. */
export function Differences({ replay, onTry }: { replay: Replay; onTry(messageId: string): void }) {
  const t = useMessages();
  const { differences, changed, changedCount, unsureCount, fileNames } = replay;
  const unlisted = differences.reduce((left, { count }) => left - count, changedCount);
  const title = changedCount === 0 && unsureCount > 0 ? t("noneKnown") : t("changed", { count: changedCount });
  return (
    <PanelSection title={title}>
      {unsureCount > 0 && <Note tone="warning">{t("unsure", { count: unsureCount })}</Note>}
      {differences
        .toSorted((a, b) => b.count - a.count)
        .map(({ id, count, changes, allChanges, rerouted }) => (
          <div key={id} className="overflow-hidden rounded-lg border">
            <div className="flex flex-col gap-2 p-3">
              <h4 className="font-semibold text-sm">{t("mails", { count })}</h4>
              {rerouted && <Rerouted {...rerouted} />}
              <Changes changes={changes} fileNames={fileNames} />
              {allChanges > changes.length && (
                <p className="text-muted text-xs">{t("moreChanges", { count: allChanges - changes.length })}</p>
              )}
            </div>
            <Examples mails={changed.flatMap((one) => (one.difference === id ? one.mail : []))} onTry={onTry} />
          </div>
        ))}
      {unlisted > 0 && differences.length > 0 && (
        <p className="text-muted text-xs">{t("unlisted", { count: unlisted })}</p>
      )}
    </PanelSection>
  );
}

function Rerouted({ before, after, why }: NonNullable<Replay["differences"][number]["rerouted"]>) {
  const t = useMessages();
  const phrase = usePhrase();
  return (
    <div className="wrap-anywhere flex flex-col gap-1.5 border-b pb-2.5 text-sm">
      <p className="sr-only">{t("rerouted", { before: t(`route.${before}`), after: t(`route.${after}`) })}</p>
      <p aria-hidden className="flex items-center gap-1.5">
        <RouteBadge route={before} />
        <ArrowRight className="size-3.5 text-muted" />
        <RouteBadge route={after} />
      </p>
      <p>{phrase(why)}</p>
    </div>
  );
}

function Examples({ mails, onTry }: { mails: Replay["changed"][number]["mail"][]; onTry(messageId: string): void }) {
  const t = useMessages();
  const [all, setAll] = useState(false);
  return (
    <ul className="max-h-64 overflow-y-auto border-t py-1 empty:hidden">
      {mails.slice(0, all ? undefined : FIRST_MAILS).map(({ id, subject }) => (
        <li key={id}>
          <button
            type="button"
            onClick={() => onTry(id)}
            className="block w-full truncate px-3 py-1.5 text-left text-accent text-xs -outline-offset-2 hover:bg-canvas"
          >
            {subject || t("noSubject")}
          </button>
        </li>
      ))}
      {!all && mails.length > FIRST_MAILS && (
        <li className="px-1">
          <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
            {t("moreMails")}
          </Button>
        </li>
      )}
    </ul>
  );
}
