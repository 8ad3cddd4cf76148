"use client";

import { useState } from "react";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button, Dialog, EmptyState, Loading, ProblemNote, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** The examples behind a learned decision, each of which can be forgotten. */
export function Similar({ runId, position }: { runId: string; position: number }) {
  const t = useMessages();
  const format = useFormat();
  const { can } = useViewer();
  const [open, setOpen] = useState(false);
  const { data, problem, loading } = useOperation("similarMails", { id: runId, position }, { enabled: open });
  const forget = useAction("forgetExample");
  // The next example slides under the pointer, so a double click counts once, and a toast says that it worked.
  const forgetOne = async (id: string) => (await forget.run({ id })) && toast(t("forgotten"));
  return (
    <>
      <button type="button" onClick={() => setOpen(true)} className="link py-1 text-xs">
        {t("similar")}
      </button>
      <Dialog open={open} onOpenChange={setOpen} title={t("similar")} description={t("similarHint")}>
        <ProblemNote problem={problem} />
        {loading && <Loading />}
        {data?.items.length === 0 && <EmptyState title={t("noSimilar")} />}
        <ul className="divide-y text-sm">
          {data?.items.map(({ id, text, category, teacher, similarity }) => (
            <li key={id} className="flex items-start gap-3 py-3">
              <div className="wrap-anywhere min-w-0 grow">
                <p className="line-clamp-4 whitespace-pre-line">{text}</p>
                <p className="mt-1.5 flex flex-wrap items-center gap-2 text-muted text-xs">
                  <Badge tone="learned">{category ?? t("none")}</Badge>
                  {t("teacher", { teacher })} · {t("likeness", { share: format.percent(similarity) })}
                </p>
              </div>
              {can("approve") && (
                <Button size="sm" disabled={forget.pending} onClick={({ detail }) => detail <= 1 && forgetOne(id)}>
                  {t("forget")}
                </Button>
              )}
            </li>
          ))}
        </ul>
      </Dialog>
    </>
  );
}
