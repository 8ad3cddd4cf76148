import { BadgeCheck, SlidersHorizontal } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { SECOND } from "#platform/base/time.ts";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Card, EmptyState, Field, FormDialog, Input, Loading } from "@/app/_ui/index.ts";
import { TemplateText } from "../../topics/template-text.tsx";
import { useMessages } from "./messages.ts";
import { type Rules, Standing } from "./standing.tsx";

export function Earned() {
  const t = useMessages();
  const format = useFormat();
  const { can } = useViewer();
  const { data, problem } = useOperation(
    "listEarnedSending",
    {},
    { live: ["flows", "settings"], refetchInterval: 10 * SECOND },
  );
  if (!data) return <Loading problem={problem} />;
  const best = ({ rungs }: (typeof data.items)[number]) => Math.max(-1, ...rungs.map(({ bound }) => bound));
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="max-w-3xl grow basis-64 text-muted text-sm">
          {t("about", { threshold: format.percent(data.threshold, 1), spotChecks: format.percent(data.spotChecks) })}
        </p>
        {can("admin") && <RulesButton {...data} />}
      </div>
      {data.total === 0 && (
        <EmptyState icon={BadgeCheck} help="guide/6-sending" title={t("empty.title")} description={t("empty.body")} />
      )}
      {data.items
        .toSorted((a, b) => best(b) - best(a))
        .map((item) => (
          <Card key={`${item.flowId} ${item.step}`} className="grid gap-x-8 gap-y-4 md:grid-cols-[2fr_3fr]">
            <div className="min-w-0">
              <h2 className="wrap-anywhere mb-2 font-semibold">
                {item.step}
                <Link href={`/flows/${item.flowId}`} className="ml-2 font-normal text-muted text-sm hover:underline">
                  {item.flowName}
                </Link>
              </h2>
              <TemplateText template={item.template} className="line-clamp-6 border-0 bg-transparent p-0 text-muted" />
            </div>
            <ul className="flex min-w-0 flex-col justify-center gap-5">
              {item.rungs.length === 0 && <li className="text-muted text-sm">{t("noRecord")}</li>}
              {item.rungs.map((standing) => (
                <Standing key={`${standing.rung} ${standing.way}`} item={item} standing={standing} rules={data} />
              ))}
            </ul>
          </Card>
        ))}
    </>
  );
}

function RulesButton({ threshold, spotChecks }: Rules) {
  const t = useMessages();
  const [open, setOpen] = useState(false);
  const saving = useAction("setEarningRules");
  const inPercent = (share: number) => Math.round(share * 1000) / 10;

  async function save(form: FormData) {
    const share = (name: string) => Number(form.get(name)) / 100;
    if (await saving.run({ threshold: share("threshold"), spotChecks: share("spotChecks") })) setOpen(false);
  }

  return (
    <>
      <Button icon={SlidersHorizontal} onClick={() => setOpen(true)}>
        {t("rules.open")}
      </Button>
      <FormDialog
        size="sm"
        open={open}
        onOpenChange={setOpen}
        title={t("rules.title")}
        action={t("save")}
        submission={{ pending: saving.pending }}
        cancel
        onSubmit={save}
      >
        <Field label={t("rules.threshold")} hint={t("rules.thresholdHint")}>
          <Input
            name="threshold"
            type="number"
            required
            min={80}
            max={99}
            step={0.1}
            defaultValue={inPercent(threshold)}
          />
        </Field>
        <Field label={t("rules.spotChecks")} hint={t("rules.spotChecksHint")}>
          <Input name="spotChecks" type="number" required min={2} max={50} defaultValue={inPercent(spotChecks)} />
        </Field>
      </FormDialog>
    </>
  );
}
