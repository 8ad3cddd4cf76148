"use client";

import { useSearchParams } from "next/navigation";
import { Page, PageHeader } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Topics } from "./topics.tsx";

export function TopicsScreen() {
  const t = useMessages();
  return (
    <Page wide>
      <PageHeader title={t("title")} description={t("description")} />
      <Topics mailboxId={useSearchParams().get("mailbox") ?? undefined} />
    </Page>
  );
}
