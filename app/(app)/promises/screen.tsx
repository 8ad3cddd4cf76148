"use client";

import Link from "next/link";
import { useState } from "react";
import { inAllMailUrl, useOperation } from "@/app/_client/index.ts";
import { Button, Card, HelpLink, Page, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { PromiseRow } from "./row.tsx";

export function PromisesScreen() {
  const t = useMessages();
  return (
    <Page>
      <PageHeader title={t("title")} description={t("description")} />
      <List status="open" first={50} />
      <List status="offered" first={10} />
      <List status="kept" first={5} />
    </Page>
  );
}

function List({ status, first }: { status: "open" | "offered" | "kept"; first: number }) {
  const t = useMessages();
  const [limit, setLimit] = useState(first);
  // Offers are read from hundreds of replies, which is too much for every arriving mail.
  const live = status === "offered" ? [] : ["inbox" as const];
  const { data, problem } = useOperation("listPromises", { status, limit }, { live, keepPrevious: true });
  if (!data) return <ProblemNote problem={problem} />;
  if (data.total === 0 && status !== "open") return null;
  return (
    <Card title={t(`list.${status}`)} aria-label={t(`list.${status}`)}>
      {data.total === 0 && (
        <>
          <p className="text-muted text-sm">{t("empty")}</p>
          <HelpLink help="reference/writing#promises" className="mt-3" />
        </>
      )}
      <ul>
        {data.items.map((promise) => (
          <PromiseRow key={`${promise.draftId} ${promise.words}`} promise={promise} className="border-t py-3 last:pb-0">
            <Link href={inAllMailUrl(promise.conversationId)} prefetch={false} className="block hover:underline">
              <span className="font-semibold">{promise.name || promise.address}</span> {promise.subject}
            </Link>
          </PromiseRow>
        ))}
      </ul>
      {data.next && (
        <Button variant="ghost" size="sm" className="mt-3 w-full" onClick={() => setLimit(limit + 50)}>
          {t("more")}
        </Button>
      )}
    </Card>
  );
}
