import { useState } from "react";
import { useAction } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Field, FormDialog, Input, Options, Select, Textarea } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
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
        <Field label={t("template")}>
          <Textarea name="template" required rows={7} value={template} onValue={setTemplate} />
        </Field>
      )}
      {hasText &&
        Object.entries(translations).map(([code, text]) => (
          <Field key={code} label={`${t("template")} · ${languages.of(code)}`}>
            <Textarea
              name={`translations.${code}`}
              rows={5}
              value={text}
              onValue={(value) => setTranslations({ ...translations, [code]: value })}
            />
          </Field>
        ))}
    </FormDialog>
  );
}
