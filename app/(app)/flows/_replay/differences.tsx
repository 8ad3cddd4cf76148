import { useState } from "react";
import { Button, Note } from "@/app/_ui/index.ts";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages as useTrialMessages } from "../_trial/messages.ts";
import { Changes } from "./changes.tsx";
import { useMessages } from "./messages.ts";
import type { Replay } from "./results.tsx";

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
        .map(({ id, count, changes, allChanges }) => (
          <div key={id} className="overflow-hidden rounded-lg border">
            <div className="flex flex-col gap-2 p-3">
              <h4 className="font-semibold text-sm">{t("mails", { count })}</h4>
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

function Examples({ mails, onTry }: { mails: Replay["changed"][number]["mail"][]; onTry(messageId: string): void }) {
  const t = useMessages();
  const trial = useTrialMessages();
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
            {subject || trial("noSubject")}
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
