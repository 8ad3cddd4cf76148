import { Plus, Trash2 } from "lucide-react";
import type { ReplyTarget } from "#core/mailboxes/schema.ts";
import { PRIORITIES, type Priority } from "#engine/steps/triage.ts";
import { useOperation } from "@/app/_client/index.ts";
import { messagesHook } from "@/app/_i18n/index.ts";
import { Button, Card, Field, IconButton, Input, Options, Select } from "@/app/_ui/index.ts";
import { useMessages as useTriageMessages } from "../../../inbox/triage/messages.ts";
import type { SettingsFields } from "../shared-fields.tsx";

const useMessages = messagesHook("mailboxes/targets", {
  title: "Reply targets",
  description:
    "How soon mail should be answered, in business hours. The inbox shows the time left, and warns when a quarter of it remains. The most specific target counts.",
  any: "Any",
  hours: "Business hours",
  add: "Add a target",
  remove: "Remove the target",
});

export function TargetsCard({ settings: { replyTargets: targets = [] }, change }: SettingsFields<"replyTargets">) {
  const t = useMessages();
  const names = useTriageMessages();
  const { data: known = [] } = useOperation("listCategories", {}, { live: ["flows"] });
  const categories = [...new Set([...known, ...targets.flatMap(({ category }) => category ?? [])])];
  return (
    <Card title={t("title")} description={t("description")}>
      <div className="flex flex-col gap-4">
        {[...targets.entries()].map(([at, target]) => {
          const set = (more: Partial<ReplyTarget>) =>
            change({ replyTargets: targets.with(at, { ...target, ...more }) });
          return (
            <div
              key={at}
              className="grid grid-cols-2 items-end gap-2 max-sm:border-b max-sm:pb-4 sm:grid-cols-[3fr_2fr_2fr_auto]"
            >
              <Field label={t("category")}>
                <Select value={target.category ?? ""} onValue={(category) => set({ category: category || undefined })}>
                  <option value="">{t("any")}</option>
                  <Options of={categories} />
                </Select>
              </Field>
              <Field label={names("priority")}>
                <Select
                  value={target.priority ?? ""}
                  onValue={(value) => set({ priority: (value as Priority) || undefined })}
                >
                  <option value="">{t("any")}</option>
                  <Options of={PRIORITIES} label={(priority) => names(`priorities.${priority}`)} />
                </Select>
              </Field>
              <Field label={t("hours")}>
                <Input
                  type="number"
                  required
                  min={0.25}
                  max={1000}
                  step="any"
                  value={Number.isNaN(target.hours) ? "" : target.hours}
                  onChange={(event) => set({ hours: event.target.valueAsNumber })}
                />
              </Field>
              <IconButton
                icon={Trash2}
                label={t("remove")}
                className="justify-self-end"
                onClick={() => change({ replyTargets: targets.toSpliced(at, 1) })}
              />
            </div>
          );
        })}
        <Button icon={Plus} className="self-start" onClick={() => change({ replyTargets: [...targets, { hours: 8 }] })}>
          {t("add")}
        </Button>
      </div>
    </Card>
  );
}
