import { type ComponentProps, useState } from "react";
import { type OfferedVariable, variablesAt } from "#engine/flow/check-variables.ts";
import { valuesPlacedIn } from "#engine/steps/template-values.ts";
import { useAction } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Field, FormDialog, Input, Options, Select, Textarea } from "@/app/_ui/index.ts";
import { TemplateEditor } from "../flows/_form/template-editor.tsx";
import { useMessages } from "./messages.ts";
import { TemplateText } from "./template-text.tsx";
import type { Topic } from "./use-accepting.ts";

export function EditTopic({ topic, onClose }: { topic: Topic; onClose(): void }) {
  const t = useMessages();
  const languages = new Intl.DisplayNames(useLocale(), { type: "language" });
  const saving = useAction("editTopic", { inline: true });
  const [name, setName] = useState(topic.name);
  const [description, setDescription] = useState(topic.description);
  const [route, setRoute] = useState(topic.route);
  const [template, setTemplate] = useState(topic.template ?? "");
  const [translations, setTranslations] = useState(topic.translations);
  const variables = variablesOf(topic);
  const looksUp = topic.lookups.length > 0 || topic.route === "look-up";
  const routes: Topic["route"][] = [
    ...(topic.lookups.length > 0 ? [] : ["template" as const]),
    ...(looksUp ? ["look-up" as const] : []),
    "agent",
    "person",
  ];
  const hasText = route === "template" || (route === "look-up" && topic.template !== null);

  async function save() {
    const kept = Object.fromEntries(Object.entries(translations).filter(([, text]) => text.trim()));
    if (await saving.run({ id: topic.id, name, description, route, ...(hasText && { template, translations: kept }) }))
      onClose();
  }

  return (
    <FormDialog
      title={t("form.title")}
      size="lg"
      action={t("save")}
      cancel
      submission={saving}
      onSubmit={save}
      onOpenChange={onClose}
    >
      <Field label={t("form.name")}>
        <Input name="name" required maxLength={80} value={name} onValue={setName} />
      </Field>
      <Field label={t("form.description")}>
        <Textarea name="description" rows={3} value={description} onValue={setDescription} />
      </Field>
      <Field label={t("form.route")}>
        <Select name="route" value={route} onValue={(value) => setRoute(routes.find((one) => one === value) ?? route)}>
          <Options of={routes} label={(one) => t(`route.${one}`)} />
        </Select>
      </Field>
      {hasText && (
        <TemplateField
          label={t("template")}
          name="template"
          required
          text={template}
          variables={variables}
          onChange={setTemplate}
        />
      )}
      {hasText &&
        Object.entries(translations).map(([code, text]) => (
          <TemplateField
            key={code}
            label={`${t("template")} · ${languages.of(code)}`}
            name={`translations.${code}`}
            text={text}
            variables={variables}
            onChange={(value) => setTranslations({ ...translations, [code]: value })}
          />
        ))}
    </FormDialog>
  );
}

/** There is no flow yet to try it in, so its values are shown by name. */
function TemplateField(props: ComponentProps<typeof TemplateEditor>) {
  const t = useMessages();
  const { label, text } = props;
  return (
    <div className="flex flex-col gap-1.5">
      <Field label={label}>
        <TemplateEditor {...props} />
      </Field>
      {/\{[{%]/.test(text) && (
        <div>
          <p className="mb-1 text-muted text-xs">{t("form.reads")}</p>
          <TemplateText template={text} />
        </div>
      )}
    </div>
  );
}

/** What every mail has, what the topic's template already uses, and the rest of the rows that it looks up. */
function variablesOf({ template, lookups }: Topic): OfferedVariable[] {
  const builtIn = variablesAt("", "", new Map());
  const used = new Set(valuesPlacedIn(template ?? "")?.map(({ path }) => path.join(".")));
  for (const { path } of builtIn) used.delete(path);
  return [
    ...builtIn,
    ...[...used].map((path) => ({ path, origin: "lookup" }) as const),
    ...lookups.map(({ as }) => ({ path: as, origin: "lookup", open: true }) as const),
  ];
}
