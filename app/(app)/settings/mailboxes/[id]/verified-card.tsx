import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { Button, Card, Field, Input, Note } from "@/app/_ui/index.ts";
import { useMessages } from "../messages.ts";
import type { SettingsFields } from "../shared-fields.tsx";

export function VerifiedCard({ settings, change, mailbox }: SettingsFields & { mailbox: OutputOf<"getMailbox"> }) {
  const t = useMessages();
  const provider = mailbox.account?.verifier;
  const { data: evidence } = useOperation("suggestReceivingServer", { id: mailbox.id }, { enabled: !provider });
  const { authservId = "" } = settings;
  const found = evidence?.found;
  return (
    <Card title={t("verified.title")} description={t("verified.description")}>
      <div className="flex flex-col gap-3">
        <Field
          label={t("verified.server")}
          hint={!authservId && (provider ? t("verified.known", { provider }) : t("verified.nobody"))}
        >
          <Input
            name="authservId"
            autoCapitalize="none"
            spellCheck={false}
            placeholder={provider ?? undefined}
            value={authservId}
            onValue={(authservId) => change({ authservId })}
          />
        </Field>
        {found && found.name !== authservId && (
          <Note
            title={t("verified.found", { name: found.name })}
            actions={
              <Button size="sm" onClick={() => change({ authservId: found.name })}>
                {t("verified.use")}
              </Button>
            }
          >
            {t("verified.evidence", { ...found, examined: evidence.examined })}
          </Note>
        )}
        {evidence && !found && !authservId && <Note>{t("verified.none", { examined: evidence.examined })}</Note>}
      </div>
    </Card>
  );
}
