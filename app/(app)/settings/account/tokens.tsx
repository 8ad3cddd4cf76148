import { Plus } from "lucide-react";
import { useState } from "react";
import { CopyDialog } from "@/app/_accounts/copy-dialog.tsx";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  ConfirmDialog,
  Field,
  FormDialog,
  Input,
  Options,
  Select,
  toggled,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const TOKEN_SCOPES = ["read", "draft", "design", "approve", "publish", "admin"] as const;
type Token = OutputOf<"myAccount">["tokens"][number];

export function Tokens({ tokens }: { tokens: Token[] }) {
  const t = useMessages();
  const [creating, setCreating] = useState(false);
  return (
    <>
      <Card
        title={t("tokens.title")}
        description={t.rich("tokens.help", {
          api: (text) => (
            <a href="/api/v1/openapi.json" className="link">
              {text}
            </a>
          ),
        })}
        actions={
          <Button icon={Plus} onClick={() => setCreating(true)}>
            {t("tokens.create")}
          </Button>
        }
      >
        {tokens.length > 0 && (
          <ul className="-mb-3 divide-y border-t">
            {tokens.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
          </ul>
        )}
      </Card>
      {creating && <CreateDialog close={() => setCreating(false)} />}
    </>
  );
}

function TokenRow({ token: { id, name, scopes, lastUsedAt, expiresAt } }: { token: Token }) {
  const t = useMessages();
  const common = useAccountMessages();
  const format = useFormat();
  const revoke = useAction("revokeApiToken");
  const [asking, setAsking] = useState(false);
  const used = lastUsedAt ? t("tokens.used", { when: format.ago(lastUsedAt) }) : t("tokens.unused");
  const ends =
    expiresAt && t(expiresAt < Date.now() ? "tokens.expired" : "tokens.expires", { date: format.date(expiresAt) });
  return (
    <li className="flex items-center gap-3 py-3">
      <div className="min-w-0 grow">
        <p className="flex flex-wrap items-center gap-1.5">
          <span className="wrap-anywhere mr-1 font-medium">{name}</span>
          {TOKEN_SCOPES.filter((scope) => scopes.includes(scope)).map((scope) => (
            <Badge key={scope}>{common(`scope.${scope}`)}</Badge>
          ))}
        </p>
        <p className="mt-0.5 text-muted text-sm">{ends ? `${used} · ${ends}` : used}</p>
      </div>
      <Button size="sm" variant="ghost" onClick={() => setAsking(true)}>
        {t("tokens.revoke")}
      </Button>
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        title={t("tokens.revokeTitle", { name })}
        description={t("tokens.revokeHelp")}
        action={t("tokens.revoke")}
        pending={revoke.pending}
        onConfirm={() => revoke.run({ id })}
      />
    </li>
  );
}

function CreateDialog({ close }: { close(): void }) {
  const t = useMessages();
  const common = useAccountMessages();
  const { can } = useViewer();
  const create = useAction("createApiToken", { inline: true });
  const [scopes, setScopes] = useState<(typeof TOKEN_SCOPES)[number][]>(["read"]);
  if (create.data)
    return (
      <CopyDialog
        title={t("tokens.madeTitle")}
        description={t("tokens.madeHelp")}
        text={create.data.secret}
        close={close}
      />
    );
  return (
    <FormDialog
      onOpenChange={close}
      title={t("tokens.create")}
      onSubmit={(form) =>
        create.run({ name: String(form.get("name")), scopes, days: Number(form.get("days")) || null })
      }
      action={t("tokens.make")}
      submission={create}
      disabled={scopes.length === 0}
    >
      <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
        <Field label={t("tokens.name")}>
          <Input name="name" maxLength={60} autoComplete="off" required />
        </Field>
        <Field label={t("tokens.lasts")}>
          <Select name="days" defaultValue={90}>
            <Options of={[30, 90, 365, 0]} label={(days) => t("tokens.days", { days })} />
          </Select>
        </Field>
      </div>
      <fieldset className="grid gap-3 sm:grid-cols-2">
        <legend className="mb-2 font-medium text-sm">{t("tokens.scopes")}</legend>
        {TOKEN_SCOPES.filter(can).map((scope) => (
          <Checkbox
            key={scope}
            label={common(`scope.${scope}`)}
            hint={t(`tokens.may.${scope}`)}
            checked={scopes.includes(scope)}
            onChange={() => setScopes(toggled(scopes, scope))}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
