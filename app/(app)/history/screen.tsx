"use client";

import { MailPlus } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { EmptyState, Loading, Page, PageHeader, Select } from "@/app/_ui/index.ts";
import { useStatus } from "../_shell/views.ts";
import { ImportStep } from "./import-step.tsx";
import { historyUrl, useImport } from "./imports.ts";
import type { StepProps } from "./journey-step.tsx";
import { mailboxToShow } from "./mailbox-to-show.ts";
import { useMessages } from "./messages.ts";
import { SentStep } from "./sent-step.tsx";
import { TopicsStep } from "./topics-step.tsx";
import { UnansweredStep } from "./unanswered-step.tsx";

export function HistoryScreen() {
  const t = useMessages();
  const router = useRouter();
  const { mailboxes, problem } = useStatus();
  const mailbox = mailboxToShow(mailboxes, useSearchParams().get("mailbox"));
  const choice = mailboxes && mailboxes.length > 1 && (
    <Select aria-label={t("mailbox")} value={mailbox?.id} onValue={(id) => router.replace(historyUrl(id))}>
      {mailboxes.map(({ id, address }) => (
        <option key={id} value={id}>
          {address}
        </option>
      ))}
    </Select>
  );
  return (
    <Page>
      <PageHeader title={t("title")} description={t("about")} actions={choice} />
      {!mailboxes && <Loading problem={problem ?? undefined} />}
      {mailboxes?.length === 0 && <EmptyState icon={MailPlus} title={t("noMailboxYet")} />}
      {mailbox && <Journey key={mailbox.id} mailbox={mailbox} />}
    </Page>
  );
}

/** From the import to the first drafts. Unanswered mail comes last, so that it meets the finished flow. */
function Journey({ mailbox }: Pick<StepProps, "mailbox">) {
  const step = { mailbox, latest: useImport(mailbox.id) };
  return (
    <ol className="flex flex-col gap-4 [counter-reset:step]">
      <ImportStep {...step} />
      <TopicsStep {...step} />
      <SentStep {...step} />
      <UnansweredStep {...step} />
    </ol>
  );
}
