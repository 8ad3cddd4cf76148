import Link from "next/link";
import type { ReactNode } from "react";
import { inAllMailUrl, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { ProblemNote } from "@/app/_ui/index.ts";
import type { View } from "../insights/view-choice.tsx";
import { useMessages } from "./messages.ts";
import type { Flow, Topic } from "./topic.ts";

const WRITERS = ["workflow", "agent"] as const;

/** Why the workflow was not enough and what people changed, each with its newest mails. */
export function Evidence({ id, flow, topic, view }: { id: string; flow: Flow; topic: Topic; view: View }) {
  const t = useMessages();
  const { step, category, description, causes, drafts } = topic;
  const asked = { id: flow.id, step, category: category ?? undefined, ...view };
  const { data, problem } = useOperation("listTopicExamples", asked);
  const examplesOf = (mark: string) => data?.items.filter((example) => example.mark === mark) ?? [];
  const changes = Object.entries(topic.changes) as [keyof Topic["changes"], number][];
  return (
    <div id={id} className="mt-3 @4xl:ml-4 grid @2xl:grid-cols-2 gap-x-10 gap-y-4 rounded-lg border bg-canvas/60 p-3.5">
      {description && <p className="wrap-anywhere col-span-full text-muted">{description}</p>}
      <ProblemNote problem={problem} className="col-span-full" />
      <Counts title={t("causes.title")} none={causes.length === 0 && t("causes.none")}>
        {causes.map(({ cause, mails }) => (
          <Count key={cause} label={t(`cause.${cause}`)} mails={mails} examples={examplesOf(`cause:${cause}`)} />
        ))}
      </Counts>
      <Counts title={t("changes.title")} none={topic.changed === 0 && t("changes.none")}>
        {changes
          .filter(([, mails]) => mails > 0)
          .sort(([, a], [, b]) => b - a)
          .map(([change, mails]) => (
            <Count key={change} label={t(`change.${change}`)} mails={mails} examples={examplesOf(`change:${change}`)} />
          ))}
        {WRITERS.filter((writer) => drafts[writer].reviewed > 0).map((writer) => (
          <li key={writer} className="text-muted text-xs">
            {t(`changes.${writer}`, drafts[writer])}
          </li>
        ))}
      </Counts>
    </div>
  );
}

function Counts({ title, none, children }: { title: string; none: string | false; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <h4 className="mb-2 font-medium text-muted text-xs">{title}</h4>
      <ul className="flex flex-col gap-2">
        {none && <li>{none}</li>}
        {children}
      </ul>
    </div>
  );
}

type CountProps = { label: string; mails: number; examples: { conversationId: string; subject: string }[] };

function Count({ label, mails, examples }: CountProps) {
  const t = useMessages();
  const format = useFormat();
  return (
    <li>
      <p className="flex justify-between gap-3">
        {label} <span className="font-medium tabular-nums">{format.number(mails)}</span>
      </p>
      {examples.map(({ conversationId, subject }) => (
        <Link
          key={conversationId}
          prefetch={false}
          href={inAllMailUrl(conversationId)}
          className="link block w-fit max-w-full truncate py-1 text-xs"
        >
          {subject || t("noSubject")}
        </Link>
      ))}
    </li>
  );
}
