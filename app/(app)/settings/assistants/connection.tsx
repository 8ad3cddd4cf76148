import { useState } from "react";
import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button, Card, ConfirmDialog } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Connection = OutputOf<"listAssistants">["items"][number];

export function ConnectionCard({ connection }: { connection: Connection }) {
  const { id, name, host, person, scopes, mailboxes, replies, lastUsedAt, expiresAt, calls } = connection;
  const t = useMessages();
  const common = useAccountMessages();
  const format = useFormat();
  const viewer = useViewer();
  const disconnect = useAction("disconnectAssistant");
  const [asking, setAsking] = useState(false);
  const facts = [
    [t("approved"), t("approvedOf", replies)],
    [t("lastUsed"), lastUsedAt ? format.ago(lastUsedAt) : t("unused")],
    [t("ends"), format.date(expiresAt)],
  ];
  return (
    <Card
      aria-label={name}
      title={<span className="wrap-anywhere">{name}</span>}
      description={<span className="wrap-anywhere">{person.id === viewer.id ? host : `${host} · ${person.name}`}</span>}
      actions={<Button onClick={() => setAsking(true)}>{t("disconnect")}</Button>}
    >
      <dl className="grid grid-cols-2 gap-x-6 gap-y-3 sm:grid-cols-3">
        {facts.map(([label, value]) => (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-medium">{value}</dd>
          </div>
        ))}
      </dl>
      <p className="mt-4 flex flex-wrap items-center gap-1.5 text-sm">
        {ASSISTANT_SCOPES.filter((scope) => scopes.includes(scope)).map((scope) => (
          <Badge key={scope}>{common(`scope.${scope}`)}</Badge>
        ))}
        <span className="wrap-anywhere ml-1 text-muted">{format.list(mailboxes) || t("noMailbox")}</span>
      </p>
      {calls > 0 && <Calls connection={connection} />}
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        title={t("disconnectTitle", { name })}
        description={t("disconnectHelp")}
        action={t("disconnect")}
        pending={disconnect.pending}
        onConfirm={() => disconnect.run({ id })}
      />
    </Card>
  );
}

function Calls({ connection: { calls, recentCalls } }: { connection: Connection }) {
  const t = useMessages();
  const format = useFormat();
  return (
    <details className="mt-4 border-t pt-3 text-sm">
      <summary className="w-fit cursor-pointer rounded text-muted hover:text-ink">
        {t("calls", { calls, shown: recentCalls.length })}
      </summary>
      <ol className="mt-2 flex flex-col gap-1.5">
        {recentCalls.map(({ at, tool, failure }, position) => (
          // Counted from the first call, a position never changes.
          <li key={calls - position} className="flex flex-wrap items-center gap-x-2">
            <code className="text-xs">{tool}</code>
            {failure && <Badge tone="warning">{t("refused", { code: failure })}</Badge>}
            <span className="ml-auto text-muted text-xs">{format.dateTime(at)}</span>
          </li>
        ))}
      </ol>
    </details>
  );
}
