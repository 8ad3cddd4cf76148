"use client";

import { ChevronLeft, ChevronRight, ScrollText } from "lucide-react";
import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Button, Card, EmptyState, Loading, PageHeader, ProblemNote, Tabs } from "@/app/_ui/index.ts";
import { AuditEntry } from "./entry.tsx";
import { useMessages } from "./messages.ts";

const VIEWS = ["all", "changes", "sends"] as const;

export function AuditScreen() {
  const t = useMessages();
  const [show, setShow] = useState<(typeof VIEWS)[number]>("all");
  const [cursors, setCursors] = useState<string[]>([]);
  const { data, problem } = useOperation("listAudit", { show, cursor: cursors.at(-1) }, { keepPrevious: true });
  const next = data?.next;
  return (
    <>
      <PageHeader title={t("title")} description={t("help")} />
      <Tabs
        label={t("title")}
        tabs={VIEWS.map((value) => ({ value, label: t(`show.${value}`) }))}
        value={show}
        onValueChange={(value) => {
          setShow(value);
          setCursors([]);
        }}
      >
        <ProblemNote problem={problem} />
        {!data && !problem && <Loading />}
        {data?.items.length === 0 && <EmptyState icon={ScrollText} help="reference/accounts" title={t("empty")} />}
        {data && data.items.length > 0 && (
          <>
            <Card>
              <ol className="-my-2.5 divide-y">
                {data.items.map((entry) => (
                  <AuditEntry key={entry.id} entry={entry} />
                ))}
              </ol>
            </Card>
            <div hidden={!next && cursors.length === 0} className="mt-4 flex items-center gap-2">
              <p className="grow text-muted text-sm">{t("total", { count: data.total })}</p>
              <Button
                icon={ChevronLeft}
                disabled={cursors.length === 0}
                onClick={() => setCursors(cursors.slice(0, -1))}
              >
                {t("newer")}
              </Button>
              <Button icon={ChevronRight} disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
                {t("older")}
              </Button>
            </div>
          </>
        )}
      </Tabs>
    </>
  );
}
