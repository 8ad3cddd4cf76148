import { useState } from "react";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Card, ConfirmDialog, toast } from "@/app/_ui/index.ts";
import { Choice } from "./choice.tsx";
import { useMessages } from "./messages.ts";

const PERIODS = ["keepMailDays", "keepTracesDays", "keepAuditDays"] as const;
type Period = (typeof PERIODS)[number];

export function Retention({ policy }: Pick<OutputOf<"getDataPolicy">, "policy">) {
  const t = useMessages();
  const save = useAction("setDataPolicy");
  const [shorter, setShorter] = useState<{ period: Period; days: number }>();

  async function keep(period: Period, days: number | null) {
    if (await save.run({ [period]: days })) toast.success(t("saved"));
    setShorter(undefined);
  }

  return (
    <Card title={t("retention.title")} description={t("retention.help")}>
      <div className="grid gap-4 sm:grid-cols-3">
        {PERIODS.map((period) => (
          <Choice
            key={period}
            label={t(`retention.${period}`)}
            value={policy[period]}
            among={[30, 90, 180, 365, 730, 1825]}
            name={(days) => t("retention.days", { days })}
            none={t("retention.forever")}
            onChange={(days) =>
              days !== null && days < (policy[period] ?? Number.POSITIVE_INFINITY)
                ? setShorter({ period, days })
                : keep(period, days)
            }
          />
        ))}
      </div>
      {shorter && (
        <ConfirmDialog
          onOpenChange={() => setShorter(undefined)}
          title={t("retention.confirm", { period: t("retention.days", { days: shorter.days }) })}
          description={t("retention.warning", { what: t(`retention.${shorter.period}`) })}
          action={t("retention.action")}
          pending={save.pending}
          onConfirm={() => keep(shorter.period, shorter.days)}
        />
      )}
    </Card>
  );
}
