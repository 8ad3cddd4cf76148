"use client";

import { ArrowLeft } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { historyUrl } from "@/app/_client/index.ts";
import { LinkButton, Page, PageHeader } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Topics } from "./topics.tsx";

export function TopicsScreen() {
  const t = useMessages();
  const mailboxId = useSearchParams().get("mailbox") ?? undefined;
  const back = mailboxId && (
    <LinkButton variant="ghost" icon={ArrowLeft} href={historyUrl(mailboxId)}>
      {t("back")}
    </LinkButton>
  );
  return (
    <Page wide>
      <PageHeader title={t("title")} description={t("description")} actions={back} />
      <Topics mailboxId={mailboxId} />
    </Page>
  );
}
