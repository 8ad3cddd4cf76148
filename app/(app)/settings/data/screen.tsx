"use client";

import { useOperation } from "@/app/_client/index.ts";
import { PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { Backups } from "./backups.tsx";
import { Correspondent } from "./correspondent.tsx";
import { useMessages } from "./messages.ts";
import { Retention } from "./retention.tsx";

export function DataScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("getDataPolicy", {}, { live: ["settings"] });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <ProblemNote problem={problem} />
      {data && (
        <div className="flex flex-col gap-5">
          <Backups {...data} />
          <Retention policy={data.policy} />
          <Correspondent />
        </div>
      )}
    </>
  );
}
