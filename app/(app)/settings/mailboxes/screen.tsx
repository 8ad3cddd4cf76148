"use client";

import { ChevronRight, Mail, Plus } from "lucide-react";
import Link from "next/link";
import { useOperation } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Card, EmptyState, LinkButton, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { RemoveSampleButton, TrySampleButton } from "./sample-button.tsx";
import { type ListedMailbox, StateBadge } from "./state-badge.tsx";

export function MailboxesScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listMailboxes", {}, { live: ["mailboxes", "flows"] });
  const add = (
    <LinkButton href="/setup?add" variant="primary" icon={Plus}>
      {t("add")}
    </LinkButton>
  );
  return (
    <>
      <PageHeader title={t("mailboxes")} description={t("description")} actions={data?.total ? add : undefined} />
      <ProblemNote problem={problem} />
      {data && (
        <Card className="p-0 md:p-0">
          {data.total === 0 ? (
            <EmptyState icon={Mail} help="guide/1-start" title={t("noMailboxYet")} description={t("emptyHint")}>
              {add}
              <TrySampleButton />
            </EmptyState>
          ) : (
            <ul className="divide-y">
              {data.items.map((mailbox) => (
                <Row key={mailbox.id} mailbox={mailbox} />
              ))}
            </ul>
          )}
        </Card>
      )}
    </>
  );
}

function Row({ mailbox }: { mailbox: ListedMailbox }) {
  const t = useMessages();
  const say = useProblem();
  const { id, address, sample, problem, flowName } = mailbox;
  return (
    <li className="relative flex items-center gap-3 px-4 py-3.5 first:rounded-t-xl last:rounded-b-xl has-[a:hover]:bg-canvas">
      <div className="min-w-0 grow">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          {sample ? (
            <span className="truncate font-medium">{address}</span>
          ) : (
            <Link href={`/settings/mailboxes/${id}`} className="truncate font-medium after:absolute after:inset-0">
              {address}
            </Link>
          )}
          <StateBadge mailbox={mailbox} />
        </div>
        <p className="mt-0.5 text-muted text-sm">
          {problem ? say(problem).message : sample ? t("sampleHint") : (flowName ?? t("noFlow"))}
        </p>
      </div>
      {sample ? <RemoveSampleButton id={id} /> : <ChevronRight aria-hidden className="size-4 shrink-0 text-muted" />}
    </li>
  );
}
