"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { historyUrl, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Button, toast } from "@/app/_ui/index.ts";
import { type ListName, useStatus } from "../../_shell/views.ts";
import { useImports } from "../../history/imports.ts";
import { useMessages as useHistoryMessages } from "../../history/messages.ts";
import { useMessages } from "./messages.ts";

interface OfferProps {
  mailboxId: string | undefined;
}

/** What can be done for many conversations of a place at once. Each shows only while there are any. */
export function Offers({ name, mailboxId }: OfferProps & { name: ListName }) {
  if (!useViewer().can("approve")) return null;
  if (name === "approval" || name === "history") return <EarlierMail mailboxId={mailboxId} />;
  if (name === "person") return <RunAgain mailboxId={mailboxId} />;
  return name === "automated" && <MarkAllSeen mailboxId={mailboxId} />;
}

function EarlierMail({ mailboxId }: OfferProps) {
  return useImports()
    ?.filter((one) => one.status === "done" && (!mailboxId || one.mailboxId === mailboxId))
    .map((one) => <LeftUnanswered key={one.id} mailboxId={one.mailboxId} />);
}

function LeftUnanswered({ mailboxId }: { mailboxId: string }) {
  const t = useHistoryMessages();
  const router = useRouter();
  const { data } = useOperation("listUnansweredHistory", { mailboxId, limit: 1 });
  if (!data?.total) return null;
  return (
    <Offer action={t("unanswered.review")} pending={false} onClick={() => router.push(historyUrl(mailboxId))}>
      {t("unanswered.left", { count: data.total })}
    </Offer>
  );
}

function RunAgain({ mailboxId }: OfferProps) {
  const t = useMessages();
  const say = useProblem();
  const { data } = useOperation("countStranded", { mailboxId }, { live: ["inbox"] });
  const again = useAction("rerunConversations");
  if (!data?.total) return null;
  async function run() {
    const done = await again.run({ mailboxId });
    if (done) toast(t("ranAgain", { count: done.rerun }));
  }
  const why = data.reasons.map(({ problem }) => say(problem).message).join(" ");
  return (
    <Offer action={t("runAgain")} pending={again.pending} onClick={run}>
      <span className="block text-ink">{t("stranded", { count: data.total })}</span>
      <span title={why} className="line-clamp-2 text-xs">
        {why}
      </span>
    </Offer>
  );
}

function MarkAllSeen({ mailboxId }: OfferProps) {
  const t = useMessages();
  const mark = useAction("markAllSeen");
  const count = useStatus().counts.automated;
  if (!count) return null;
  return (
    <Offer action={t("markAllSeen")} pending={mark.pending} onClick={() => mark.run({ mailboxId })}>
      {!mailboxId && t("unseenCount", { count })}
    </Offer>
  );
}

function Offer({
  action,
  children,
  ...button
}: {
  action: string;
  pending: boolean;
  onClick(): void;
  children: ReactNode;
}) {
  return (
    <div className="flex shrink-0 items-center gap-2 border-t py-1.5 pr-2 pl-4 text-muted text-sm">
      <p className="min-w-0 grow">{children}</p>
      <Button variant="ghost" size="sm" className="text-accent" {...button}>
        {action}
      </Button>
    </div>
  );
}
