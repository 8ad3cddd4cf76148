import { useState } from "react";
import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Card, Dialog, Facts, Loading, ProblemNote, toast } from "@/app/_ui/index.ts";

import { AccountForm } from "../_connect/account-form.tsx";
import { OAUTH_NAMES } from "../_connect/oauth-fields.tsx";
import { useMessages } from "../messages.ts";
import { StateBadge } from "../state-badge.tsx";

type Mailbox = OutputOf<"getMailbox">;

export function Connection({
  mailbox: { id, address },
  account,
}: {
  mailbox: Mailbox;
  account: NonNullable<Mailbox["account"]>;
}) {
  const t = useMessages();
  const format = useFormat();
  const [changing, setChanging] = useState(false);
  const { data: all } = useOperation("listMailboxes", {}, { live: ["mailboxes"], refetchInterval: 30_000 });
  const suggested = useOperation("suggestMailServers", { address }, { enabled: changing });
  const state = all?.items.find((one) => one.id === id);
  const signedOut = account.loginLost || /^(login-|smtp-(sign-in|token-refused))/.test(state?.problem?.code ?? "");
  const describe = (protocol: "imap" | "smtp") =>
    `${account[protocol].host}:${account[protocol].port} · ${t(`connection.security.${account.security[protocol]}`)}`;
  const method = account.method === "password" ? t("connection.password") : OAUTH_NAMES[account.method];
  const facts = [
    [t("connection.imap"), describe("imap")],
    [t("connection.smtp"), describe("smtp")],
    [t("connection.login"), `${account.imap.user} · ${method}`],
  ];

  function connected() {
    setChanging(false);
    toast.success(t("connection.saved"));
  }

  return (
    <Card
      title={
        <span className="flex items-center gap-2">
          {t("connection.title")} {state && <StateBadge mailbox={state} />}
        </span>
      }
      description={state?.lastSyncAt && t("synced", { when: format.ago(state.lastSyncAt) })}
      actions={
        !account.fromEnvironment && (
          <Button variant={signedOut ? "primary" : "secondary"} onClick={() => setChanging(true)}>
            {t(signedOut ? "connection.again" : "connection.change")}
          </Button>
        )
      }
    >
      <ProblemNote problem={state?.problem} className="mb-4" />
      <Facts of={facts} className="gap-x-6 gap-y-1.5 text-sm" />
      {account.fromEnvironment && <p className="mt-3 text-muted text-xs">{t("connection.environment")}</p>}
      <Dialog open={changing} onOpenChange={setChanging} title={t("connection.title")} description={address}>
        <ProblemNote problem={suggested.problem} />
        {suggested.loading && <Loading />}
        {suggested.data && (
          <AccountForm
            address={address}
            suggested={suggested.data}
            existing={{ id, account }}
            onConnected={connected}
          />
        )}
      </Dialog>
    </Card>
  );
}
