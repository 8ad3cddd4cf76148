import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import {
  Badge,
  Button,
  Card,
  ConfirmDialog,
  Field,
  FormDialog,
  IconButton,
  Input,
  Options,
  Select,
} from "@/app/_ui/index.ts";
import { useMailboxChoice } from "../../_sharing/mailbox-choice.tsx";
import { Sharing } from "../../_sharing/sharing.tsx";
import { useMessages } from "./messages.ts";

type Secret = OutputOf<"httpSettings">["secrets"][number];

const USES = ["bearer", "basic", "header", "signing"] as const;

export function Secrets({ secrets }: { secrets: Secret[] }) {
  const t = useMessages();
  const [editing, setEditing] = useState<{ earlier?: Secret }>();
  const [deleting, setDeleting] = useState<string>();
  const remove = useAction("deleteSecret");
  return (
    <>
      <Card
        title={t("secrets.title")}
        description={t("secrets.help")}
        actions={
          <Button icon={Plus} onClick={() => setEditing({})}>
            {t("secrets.add")}
          </Button>
        }
      >
        {secrets.length > 0 && (
          <ul className="-mb-3 divide-y border-t">
            {secrets.map((secret) => (
              <li key={secret.name} className="flex items-center gap-1 py-3">
                <div className="wrap-anywhere min-w-0 grow">
                  <p className="flex flex-wrap items-center gap-2 font-medium">
                    {secret.name}
                    {!secret.readable && <Badge tone="danger">{t("secrets.unreadable")}</Badge>}
                  </p>
                  <p className="text-muted text-sm">
                    {secret.host} · {secret.use === "header" ? secret.header : t(`uses.${secret.use}`)}
                  </p>
                  <Sharing thing={secret} operation="shareSecret" />
                </div>
                <IconButton
                  icon={Pencil}
                  label={t("secrets.replace", { name: secret.name })}
                  onClick={() => setEditing({ earlier: secret })}
                />
                <IconButton
                  icon={Trash2}
                  label={t("deleteOne", { name: secret.name })}
                  onClick={() => setDeleting(secret.name)}
                />
              </li>
            ))}
          </ul>
        )}
      </Card>
      {editing && <SecretDialog earlier={editing.earlier} all={secrets} close={() => setEditing(undefined)} />}
      {deleting && (
        <ConfirmDialog
          onOpenChange={() => setDeleting(undefined)}
          title={t("askToDelete", { name: deleting })}
          description={t("secrets.deleteHelp")}
          action={t("delete")}
          pending={remove.pending}
          onConfirm={() => remove.run({ name: deleting }).then(() => setDeleting(undefined))}
        />
      )}
    </>
  );
}

function SecretDialog({ earlier, all, close }: { earlier?: Secret; all: Secret[]; close(): void }) {
  const t = useMessages();
  const [name, setName] = useState(earlier?.name ?? "");
  const [use, setUse] = useState(earlier?.use ?? "bearer");
  const save = useAction("saveSecret", { inline: true });
  const { field, mailboxIds } = useMailboxChoice(earlier);
  const taken = !earlier && all.some((secret) => secret.name === name.trim());

  async function submit(form: FormData) {
    const [host = "", value = "", header] = ["host", "value", "header"].map((key) => form.get(key)?.toString());
    if (await save.run({ name, use, host, value, header, mailboxIds })) close();
  }

  return (
    <FormDialog
      onOpenChange={close}
      size="sm"
      title={earlier ? t("secrets.replace", { name }) : t("secrets.add")}
      onSubmit={submit}
      action={t("save")}
      submission={save}
      disabled={taken}
    >
      <Field label={t("name")} error={taken && t("secrets.taken")}>
        <Input name="name" required maxLength={100} disabled={Boolean(earlier)} value={name} onValue={setName} />
      </Field>
      <Field label={t("host")}>
        <Input name="host" required autoCapitalize="off" placeholder="api.shop.example" defaultValue={earlier?.host} />
      </Field>
      <Field label={t("secrets.use")}>
        <Select value={use} onChange={({ target }) => setUse(USES[target.selectedIndex] ?? use)}>
          <Options of={USES} label={(one) => t(`uses.${one}`)} />
        </Select>
      </Field>
      {use === "header" && (
        <Field label={t("secrets.header")}>
          <Input name="header" required placeholder="X-Api-Key" defaultValue={earlier?.header ?? ""} />
        </Field>
      )}
      <Field label={t("secrets.value")} hint={(use === "basic" || use === "signing") && t(`secrets.${use}Hint`)}>
        <Input name="value" type="password" required autoComplete="new-password" />
      </Field>
      {field}
    </FormDialog>
  );
}
