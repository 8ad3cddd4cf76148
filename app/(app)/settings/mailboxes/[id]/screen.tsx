"use client";

import { ArrowLeft } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { useState } from "react";
import { type OutputOf, useAction, useOperation } from "@/app/_client/index.ts";
import { Button, Card, ConfirmDialog, Field, LinkButton, Loading, PageHeader, Select, toast } from "@/app/_ui/index.ts";
import { useMessages } from "../messages.ts";
import { Connection } from "./connection.tsx";
import { SettingsForm } from "./settings-form.tsx";

type Mailbox = OutputOf<"getMailbox">;

export function MailboxScreen() {
  const t = useMessages();
  const { id } = useParams<{ id: string }>();
  const { data: mailbox, problem } = useOperation("getMailbox", { id }, { live: ["mailboxes"] });
  if (!mailbox) return <Loading problem={problem} />;
  return (
    <>
      <LinkButton
        href="/settings/mailboxes"
        variant="ghost"
        size="sm"
        icon={ArrowLeft}
        className="-mb-4 -ml-2 self-start"
      >
        {t("mailboxes")}
      </LinkButton>
      <PageHeader title={mailbox.address} />
      {mailbox.account && <Connection mailbox={mailbox} account={mailbox.account} />}
      <FlowChoice mailbox={mailbox} />
      <SettingsForm mailbox={mailbox} />
      {!mailbox.account?.fromEnvironment && <Removal mailbox={mailbox} />}
    </>
  );
}

function FlowChoice({ mailbox: { id, flowId } }: { mailbox: Mailbox }) {
  const t = useMessages();
  const { data } = useOperation("listFlows", {}, { live: ["flows"] });
  const [picked, setPicked] = useState<string>();
  const set = useAction("setMailboxFlow");
  const shown = picked ?? flowId ?? "";

  // Arrow keys change a closed list at once, and live mail must not take each flow on the way.
  async function save() {
    if (await set.run({ id, flow: shown ? { id: shown } : null })) toast.success(t("flow.saved"));
  }

  return (
    <Card title={t("flow.title")}>
      <div className="flex flex-wrap items-end gap-2">
        <Field label={t("flow.label")} className="grow basis-56">
          <Select value={shown} onValue={setPicked}>
            <option value="">{t("noFlow")}</option>
            {data?.items
              .filter((flow) => flow.version !== null || flow.id === flowId)
              .map((flow) => (
                <option key={flow.id} value={flow.id}>
                  {flow.name}
                </option>
              ))}
          </Select>
        </Field>
        {shown !== (flowId ?? "") ? (
          <Button variant="primary" pending={set.pending} onClick={save}>
            {t("save")}
          </Button>
        ) : (
          flowId && <LinkButton href={`/flows/${flowId}`}>{t("flow.edit")}</LinkButton>
        )}
      </div>
    </Card>
  );
}

function Removal({ mailbox: { id, address } }: { mailbox: Mailbox }) {
  const t = useMessages();
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const remove = useAction("removeMailbox");
  const button = (
    <Button variant="danger" onClick={() => setAsking(true)}>
      {t("remove.action")}
    </Button>
  );
  return (
    <>
      <Card title={t("remove.title")} description={t("remove.description")} actions={button} />
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        title={t("remove.confirm", { address })}
        description={t("remove.description")}
        action={t("remove.action")}
        pending={remove.pending}
        onConfirm={async () => (await remove.run({ id })) && router.replace("/settings/mailboxes")}
      />
    </>
  );
}
