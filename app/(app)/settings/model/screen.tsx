"use client";

import { useOperation } from "@/app/_client/index.ts";
import { Card, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { Limits } from "./limits.tsx";
import { useMessages } from "./messages.ts";
import { ModelForm } from "./model-form.tsx";
import { Spending } from "./spending.tsx";

export function ModelScreen() {
  const t = useMessages();
  const model = useOperation("getModel", {}, { live: ["settings"] }).data?.name;
  const { data, problem } = useOperation("getSpending", {}, { live: ["settings"] });
  return (
    <>
      <PageHeader title={t("model")} description={t("description")} />
      <Card>
        <ModelForm />
      </Card>
      <ProblemNote problem={problem} />
      {data && (model || data.purposes.length > 0) && <Spending spending={data} />}
      {data && model && <Limits key={model} limits={data} />}
    </>
  );
}
