"use client";

import { Drama, LoaderCircle, Play, RotateCw } from "lucide-react";
import { useState } from "react";
import { auditionUrl, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, EmptyState, LinkButton, Loading, Note, ProblemNote } from "@/app/_ui/index.ts";
import { MailboxPage } from "../history/mailbox-page.tsx";
import { Allowance } from "./allowance.tsx";
import { USUAL_MINUTES } from "./audition.ts";
import { useMessages } from "./messages.ts";
import { SideBySide } from "./side-by-side.tsx";
import { Summary } from "./summary.tsx";

export function AuditionScreen() {
  const t = useMessages();
  return (
    <MailboxPage title={t("title")} description={t("about")} urlOf={auditionUrl} wide>
      {({ id }) => <OfMailbox key={id} mailboxId={id} />}
    </MailboxPage>
  );
}

function OfMailbox({ mailboxId }: { mailboxId: string }) {
  const t = useMessages();
  const { can } = useViewer();
  const [minutes, setMinutes] = useState(USUAL_MINUTES);
  const { data, problem } = useOperation(
    "getAudition",
    { mailboxId, ...minutes },
    { live: ["progress", "flows"], keepPrevious: true },
  );
  const starting = useAction("startAudition");
  const stopping = useAction("stopAudition");
  if (!data) return <Loading problem={problem} />;
  const { flow, audition, hasModel } = data;
  if (!flow)
    return (
      <EmptyState icon={Drama} help="guide/2-history" title={t("noFlow")} description={t("noFlowHint")}>
        <LinkButton href={`/topics?mailbox=${mailboxId}`}>{t("toTopics")}</LinkButton>
      </EmptyState>
    );
  const start = (allowedCalls = 0) => starting.run({ mailboxId, allowedCalls });
  if (!audition)
    return (
      <EmptyState
        icon={Drama}
        help="guide/2-history"
        title={t("ready", { flow: flow.name })}
        description={t("readyHint")}
      >
        {can("design") && (
          <Button variant="primary" icon={Play} pending={starting.pending} onClick={() => start()}>
            {t("start")}
          </Button>
        )}
      </EmptyState>
    );

  const { status, total, planned, outdated } = audition;
  const progress = { done: total.tried, total: planned };
  if (status === "running")
    return (
      <Note
        icon={LoaderCircle}
        title={total.tried > 0 ? t("running", progress) : t("preparing")}
        className="[&_svg]:animate-spin"
        actions={
          can("design") && (
            <Button size="sm" pending={stopping.pending} onClick={() => stopping.run({ mailboxId })}>
              {t("stop")}
            </Button>
          )
        }
      />
    );
  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="wrap-anywhere min-w-0 font-medium">{flow.name}</p>
        {can("design") && (
          <div className="flex flex-wrap gap-2">
            <Button icon={RotateCw} pending={starting.pending} onClick={() => start()}>
              {t("again")}
            </Button>
            <LinkButton href={`/flows/${flow.id}`}>{t("edit")}</LinkButton>
            {can("publish") && (
              <LinkButton variant="primary" href={`/flows/${flow.id}?publish`}>
                {t("publish")}
              </LinkButton>
            )}
          </div>
        )}
      </div>
      <ProblemNote problem={audition.problem ?? problem} />
      {outdated && <Note tone="warning" title={t("outdated")} />}
      {status === "stopped" && <Note tone="warning" title={t("stopped", progress)} />}
      <Allowance
        audition={audition}
        onAllow={hasModel && can("design") ? start : undefined}
        pending={starting.pending}
      />
      <Summary audition={audition} minutes={minutes} onMinutes={setMinutes} />
      <SideBySide key={audition.id} mailboxId={mailboxId} topics={audition.topics} />
    </div>
  );
}
