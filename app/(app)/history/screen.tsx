"use client";

import { historyUrl } from "@/app/_client/index.ts";
import { HelpLink } from "@/app/_ui/index.ts";
import { ImportStep } from "./import-step.tsx";
import { useImport } from "./imports.ts";
import type { StepProps } from "./journey-step.tsx";
import { MailboxPage } from "./mailbox-page.tsx";
import { useMessages } from "./messages.ts";
import { SentStep } from "./sent-step.tsx";
import { TopicsStep } from "./topics-step.tsx";
import { UnansweredStep } from "./unanswered-step.tsx";

export function HistoryScreen() {
  const t = useMessages();
  return (
    <MailboxPage title={t("title")} description={t("about")} urlOf={historyUrl}>
      {(mailbox) => (
        <>
          <Journey key={mailbox.id} mailbox={mailbox} />
          <HelpLink help="guide/2-history" className="self-center" />
        </>
      )}
    </MailboxPage>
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
