"use client";

import { MailPlus } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { EmptyState, Loading, MailboxOptions, Page, PageHeader, Select } from "@/app/_ui/index.ts";
import { useStatus } from "../_shell/views.ts";
import type { StepProps } from "./journey-step.tsx";
import { mailboxToShow } from "./mailbox-to-show.ts";
import { useMessages } from "./messages.ts";

interface Props {
  title: string;
  description: string;
  wide?: boolean;
  urlOf(mailboxId: string): string;
  children(mailbox: StepProps["mailbox"]): ReactNode;
}

/** A page about one mailbox, which the URL names. */
export function MailboxPage({ title, description, wide = false, urlOf, children }: Props) {
  const t = useMessages();
  const router = useRouter();
  const { mailboxes, problem } = useStatus();
  const mailbox = mailboxToShow(mailboxes, useSearchParams().get("mailbox"));
  const choice = mailboxes && mailboxes.length > 1 && (
    <Select aria-label={t("mailbox")} value={mailbox?.id} onValue={(id) => router.replace(urlOf(id))}>
      <MailboxOptions of={mailboxes} />
    </Select>
  );
  return (
    <Page wide={wide}>
      <PageHeader title={title} description={description} actions={choice} />
      {!mailboxes && <Loading problem={problem ?? undefined} />}
      {mailboxes?.length === 0 && <EmptyState icon={MailPlus} help="guide/2-history" title={t("noMailboxYet")} />}
      {mailbox && children(mailbox)}
    </Page>
  );
}
