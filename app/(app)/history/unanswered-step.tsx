import Link from "next/link";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, LinkButton, Loading, Note, toast, toggled } from "@/app/_ui/index.ts";
import { useStatus } from "../_shell/views.ts";
import { JourneyStep, type StepProps } from "./journey-step.tsx";
import { useMessages } from "./messages.ts";
import { useTopics } from "./use-topics.ts";

type Listed = OutputOf<"listUnansweredHistory">;

export function UnansweredStep({ mailbox: { id: mailboxId }, latest }: StepProps) {
  const t = useMessages();
  const imported = latest?.status === "done";
  const { data, problem } = useOperation(
    "listUnansweredHistory",
    { mailboxId },
    { enabled: imported, live: ["inbox", "progress"] },
  );
  const [started, setStarted] = useState<number>();
  const { counts } = useStatus();
  return (
    <JourneyStep
      title={t("unanswered.title")}
      about={t("unanswered.about")}
      state={!imported ? "later" : data?.total === 0 ? "done" : "open"}
    >
      <div className="flex flex-col gap-3">
        {started !== undefined && (
          <Note
            tone="success"
            title={t("unanswered.started", { count: started })}
            actions={
              <LinkButton
                size="sm"
                href={counts.person && !counts.approval && !counts.waiting ? "/inbox?place=person" : "/inbox"}
              >
                {t("toInbox")}
              </LinkButton>
            }
          >
            {counts.waiting ? t("unanswered.working", { count: counts.waiting }) : undefined}
          </Note>
        )}
        {!data && <Loading problem={problem} className="py-4" />}
        {data?.total === 0 && started === undefined && <Note tone="success" title={t("unanswered.none")} />}
        {data?.lacksSentMail && (
          <Note tone="warning" title={t("unanswered.lacksSent")}>
            {t("unanswered.lacksSentHint")}
          </Note>
        )}
        {data && data.total > 0 && <Choice mailboxId={mailboxId} listed={data} onStarted={setStarted} />}
      </div>
    </JourneyStep>
  );
}

interface ChoiceProps {
  mailboxId: string;
  listed: Listed;
  onStarted(count: number): void;
}

function Choice({ mailboxId, listed: { items, total }, onStarted }: ChoiceProps) {
  const t = useMessages();
  const format = useFormat();
  const may = useViewer().can("approve");
  const answer = useAction("answerUnansweredHistory");
  const dismiss = useAction("dismissUnansweredHistory");
  const restore = useAction("restoreUnansweredHistory");
  const { current, settled } = useTopics(mailboxId);
  const [spared, setSpared] = useState<string[]>([]);
  const all = items.map(({ id }) => id);
  const ids = all.filter((id) => !spared.includes(id));

  async function run() {
    const done = await answer.run({ mailboxId, ids });
    if (!done) return;
    setSpared([]);
    onStarted(done.started);
  }

  async function putAway() {
    const done = await dismiss.run({ mailboxId, ids });
    if (!done) return;
    setSpared([]);
    const action = { label: t("undo"), onClick: () => restore.run({ mailboxId, ids: done.ids }) };
    toast(t("unanswered.dismissed", { count: done.ids.length }), { action });
  }

  return (
    <>
      <div className="overflow-hidden rounded-lg border text-sm">
        {may && (
          <label className="flex cursor-pointer items-center gap-3 border-b bg-canvas px-3 py-2 text-muted tabular-nums">
            <input
              type="checkbox"
              className="size-4 shrink-0"
              checked={ids.length === all.length}
              ref={(box) => void (box && Object.assign(box, { indeterminate: ids.length % all.length > 0 }))}
              onChange={({ target }) => setSpared(target.checked ? [] : all)}
            />
            {t("unanswered.all", { chosen: ids.length, count: all.length })}
          </label>
        )}
        <ul className="max-h-96 divide-y overflow-y-auto">
          {items.map(({ id, name, address, subject, snippet, lastMessageAt }) => (
            <li key={id} className="flex hover:bg-canvas">
              {may && (
                <label className="cursor-pointer px-3 pt-2.5">
                  <input
                    type="checkbox"
                    className="block size-4"
                    aria-label={t("unanswered.choose", { name: name || address })}
                    checked={!spared.includes(id)}
                    onChange={() => setSpared(toggled(spared, id))}
                  />
                </label>
              )}
              <Link
                href={`/inbox?conversation=${id}`}
                prefetch={false}
                className="block min-w-0 grow py-2 pr-3 -outline-offset-2 first:pl-3"
              >
                <span className="flex items-baseline gap-3">
                  <span className="grow truncate font-semibold">{name || address}</span>
                  <span className="shrink-0 text-muted text-xs tabular-nums">{format.when(lastMessageAt)}</span>
                </span>
                <span className="block truncate">
                  {subject || t("noSubject")}
                  {snippet && <span className="text-muted"> · {snippet}</span>}
                </span>
              </Link>
            </li>
          ))}
        </ul>
      </div>
      {total > all.length && (
        <p className="text-muted text-sm">{t("unanswered.newest", { shown: all.length, count: total })}</p>
      )}
      {may && (
        <p className="text-muted text-sm empty:hidden">
          {current?.version && t("unanswered.through", { flow: current.name })}
          {!settled && ` ${t("unanswered.topicsFirst")}`}
        </p>
      )}
      {may && (
        <div className="flex flex-wrap gap-2">
          <Button
            variant={settled ? "primary" : undefined}
            disabled={ids.length === 0}
            pending={answer.pending}
            onClick={run}
          >
            {t("unanswered.run", { count: ids.length })}
          </Button>
          <Button disabled={ids.length === 0} pending={dismiss.pending} onClick={putAway}>
            {t("unanswered.dismiss")}
          </Button>
        </div>
      )}
    </>
  );
}
