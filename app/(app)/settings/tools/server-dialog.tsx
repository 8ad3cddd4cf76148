import { useState } from "react";
import { useAction } from "@/app/_client/index.ts";
import { Field, FormDialog, Input, Options, Select } from "@/app/_ui/index.ts";
import { useMailboxChoice } from "../../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";
import type { Server } from "./server-card.tsx";

const WAYS = ["token", "oauth", "none"] as const;

export function ServerDialog({ earlier, close }: { earlier?: Server; close(): void }) {
  const t = useMessages();
  const [auth, setAuth] = useState(earlier?.auth ?? "token");
  const [url, setUrl] = useState(earlier?.url ?? "");
  const save = useAction("saveToolServer", { inline: true });
  const { field, mailboxIds } = useMailboxChoice(earlier);
  const keepsToken = earlier?.auth === "token" && earlier.url === url;

  async function submit(form: FormData) {
    const name = earlier?.name ?? String(form.get("name"));
    const token = form.get("token")?.toString();
    if (await save.run({ name, url, auth, token, mailboxIds, replace: Boolean(earlier) })) close();
  }

  return (
    <FormDialog
      onOpenChange={close}
      size="sm"
      title={earlier ? t("editOne", { name: earlier.name }) : t("add")}
      onSubmit={submit}
      action={t("connect")}
      submission={save}
    >
      {!earlier && (
        <Field label={t("name")} hint={t("nameHint")}>
          <Input
            name="name"
            required
            pattern="[A-Za-z0-9][A-Za-z0-9\-]*"
            maxLength={24}
            autoCapitalize="off"
            autoComplete="off"
          />
        </Field>
      )}
      <Field label={t("url")} hint={earlier && earlier.url !== url && t("urlChanged")}>
        <Input name="url" type="url" required placeholder="https://shop.example/mcp" value={url} onValue={setUrl} />
      </Field>
      <Field label={t("auth")}>
        <Select value={auth} onChange={({ target }) => setAuth(WAYS[target.selectedIndex] ?? auth)}>
          <Options of={WAYS} label={(way) => t(`ways.${way}`)} />
        </Select>
      </Field>
      {auth === "token" && (
        <Field label={t("token")} hint={t(keepsToken ? "tokenKept" : "tokenHint")}>
          <Input name="token" type="password" required={!keepsToken} autoComplete="new-password" />
        </Field>
      )}
      {field}
    </FormDialog>
  );
}
