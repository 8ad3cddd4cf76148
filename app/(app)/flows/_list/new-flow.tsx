import { useRouter } from "next/navigation";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Field, FormDialog, Input } from "@/app/_ui/index.ts";
import { KindIcon } from "../_canvas/kind-icon.tsx";
import { useMessages } from "./messages.ts";

export function NewFlowDialog({ onClose }: { onClose(): void }) {
  const t = useMessages();
  const language = useLocale();
  const router = useRouter();
  const starters =
    useOperation("listStarters", {}).data?.items.filter((starter) => starter.language === language) ?? [];
  const creating = useAction("createFlow");

  async function create(form: FormData) {
    const starter = starters.find(({ id }) => id === form.get("starter"));
    const name = String(form.get("name")).trim() || (starter?.name ?? t("new"));
    const flow = await creating.run({ name, definition: starter?.definition });
    if (flow) router.push(`/flows/${flow.id}`);
  }

  const choices = [
    ...starters.map(({ id, name, definition }) => ({ id, name, steps: Object.values(definition.steps) })),
    { id: "", name: t("blank"), steps: [] },
  ];

  return (
    <FormDialog
      onOpenChange={onClose}
      title={t("new")}
      action={t("create")}
      submission={{ pending: creating.pending || Boolean(creating.data) }}
      onSubmit={create}
    >
      <Field label={t("name")}>
        <Input name="name" maxLength={200} autoComplete="off" />
      </Field>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="mb-1.5 font-medium text-sm">{t("startFrom")}</legend>
        {choices.map(({ id, name, steps }) => (
          <label
            key={id}
            className="flex min-h-12 cursor-pointer items-center gap-3 rounded-lg border px-3 py-2 has-checked:border-accent has-checked:ring-1 has-checked:ring-accent"
          >
            <input type="radio" name="starter" value={id} defaultChecked={id === ""} className="size-4 shrink-0" />
            <span className="grow font-medium">
              {name}
              {steps.length > 0 && (
                <span className="block font-normal text-muted text-xs">{t("steps", { count: steps.length })}</span>
              )}
            </span>
            <span className="flex gap-1 max-sm:hidden">
              {[...new Set(steps.map(({ kind }) => kind))].map((kind) => (
                <KindIcon key={kind} kind={kind} />
              ))}
            </span>
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}
