"use client";

import { useOperation } from "@/app/_client/index.ts";
import { Card, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { EncoderCard, useEncoder } from "./encoder.tsx";
import { Limits } from "./limits.tsx";
import { useMessages } from "./messages.ts";
import { ModelForm } from "./model-form.tsx";
import { Spending } from "./spending.tsx";

export function ModelScreen() {
  const t = useMessages();
  const model = useOperation("getModel", {}, { live: ["settings"] }).data?.name;
  const { data, problem } = useOperation("getSpending", {}, { live: ["settings"] });
  const encoder = useEncoder();
  return (
    <>
      <PageHeader title={t("model")} description={t("description")} />
      <Card>
        <ModelForm />
      </Card>
      {encoder && <EncoderCard encoder={encoder} />}
      <ProblemNote problem={problem} />
      {data && (model || data.purposes.length > 0) && <Spending spending={data} />}
      {data && model && <Limits key={model} limits={data} />}
    </>
  );
}
