import { Briefcase, ShoppingBag, Workflow } from "lucide-react";
import { useState } from "react";
import type { MailboxSettings } from "#core/mailboxes/schema.ts";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, Card, submitsTo } from "@/app/_ui/index.ts";
import { BesideFields, SenderNameField } from "@/app/(app)/settings/mailboxes/shared-fields.tsx";
import { useMessages } from "./messages.ts";

type Offered = Pick<MailboxSettings, "senderName" | "mirrorDrafts" | "whenSettled">;

const STARTERS = [
  { starter: "shop-support", Icon: ShoppingBag },
  { starter: "freelancer", Icon: Briefcase },
] as const;

export function FlowStep({ id, onDone }: { id: string; onDone(): void }) {
  const t = useMessages();
  const language = useLocale();
  const { data: flows } = useOperation("listFlows", {});
  const { data: mailboxes } = useOperation("listMailboxes", {});
  const [chosen, setChosen] = useState<string>("shop-support");
  const [settings, setSettings] = useState<Offered>({ senderName: "", mirrorDrafts: false, whenSettled: "nothing" });
  const update = useAction("updateMailbox", { refresh: false });
  const setFlow = useAction("setMailboxFlow");
  const fields = { settings, change: (changes: Partial<Offered>) => setSettings({ ...settings, ...changes }) };
  const sampleFlow = mailboxes?.items.find(({ sample }) => sample)?.flowId;
  const choices = [
    ...STARTERS.map(({ starter, Icon }) => ({
      key: starter,
      flow: { starter, language },
      Icon,
      name: t(`flow.${starter}`),
      hint: t(`flow.${starter}Hint`),
    })),
    ...(flows?.items ?? [])
      .filter((flow) => flow.version !== null && flow.id !== sampleFlow)
      .map((flow) => ({
        key: flow.id,
        flow: { id: flow.id },
        Icon: Workflow,
        name: flow.name,
        hint: t("flow.existing"),
      })),
  ];

  async function finish() {
    const flow = choices.find(({ key }) => key === chosen)?.flow ?? null;
    if ((await update.run({ id, settings })) && (await setFlow.run({ id, flow }))) onDone();
  }

  return (
    <form {...submitsTo(finish)} className="flex flex-col gap-6">
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="sr-only">{t("flow.label")}</legend>
        {choices.map(({ key, Icon, name, hint }) => (
          <label
            key={key}
            className="flex cursor-pointer items-start gap-3 rounded-xl border bg-surface p-4 shadow-card has-checked:border-accent has-checked:ring-1 has-checked:ring-accent"
          >
            <Icon aria-hidden className="mt-0.5 size-5 shrink-0 text-muted" />
            <span className="min-w-0 grow">
              <span className="block font-medium">{name}</span>
              <span className="mt-0.5 block text-muted text-sm">{hint}</span>
            </span>
            <input
              type="radio"
              name="flow"
              checked={key === chosen}
              onChange={() => setChosen(key)}
              className="mt-1 size-4 shrink-0"
            />
          </label>
        ))}
      </fieldset>
      <Card className="flex flex-col gap-4">
        <SenderNameField {...fields} />
        <BesideFields {...fields} />
      </Card>
      <Button
        type="submit"
        variant="primary"
        size="lg"
        pending={update.pending || setFlow.pending || setFlow.data !== undefined}
      >
        {t("continue")}
      </Button>
    </form>
  );
}
