"use client";

import { Bell, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import {
  Badge,
  Button,
  Card,
  ConfirmDialog,
  EmptyState,
  IconButton,
  PageHeader,
  ProblemNote,
  toast,
} from "@/app/_ui/index.ts";
import { type Channel, ChannelDialog } from "./channel-dialog.tsx";
import { useMessages } from "./messages.ts";

export function NoticesScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listNoticeChannels", {}, { live: ["settings"] });
  const [editing, setEditing] = useState<Channel | "new" | "outages">();
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      {t("add")}
    </Button>
  );
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} actions={add} />
      <ProblemNote problem={problem} />
      {data?.total === 0 && (
        <EmptyState icon={Bell} help="reference/running#notices" title={t("empty")} description={t("emptyHint")} />
      )}
      <div className="flex flex-col gap-4">
        {data?.items.map((channel) => (
          <ChannelCard
            key={channel.id}
            channel={channel}
            onEdit={() => setEditing(channel)}
            onCover={() => setEditing("outages")}
          />
        ))}
      </div>
      {editing && (
        <ChannelDialog
          channel={typeof editing === "string" ? undefined : editing}
          forOutages={editing === "outages"}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

function ChannelCard({
  channel: { id, label: name, format, mailboxId, events, problem, warning },
  onEdit,
  onCover,
}: {
  channel: Channel;
  onEdit(): void;
  onCover(): void;
}) {
  const t = useMessages();
  const test = useAction("testNoticeChannel");
  const remove = useAction("deleteNoticeChannel");
  const [removing, setRemoving] = useState(false);
  const say = useProblem();
  const mailboxes = useOperation("listMailboxes", {}).data?.items;
  const about = mailboxId ? mailboxes?.find((mailbox) => mailbox.id === mailboxId)?.address : t("everyMailbox");

  async function sendTest() {
    const result = await test.run({ id });
    if (result?.warning) toast(t("tested"), { description: say(result.warning).message });
    else if (result) toast.success(t("tested"));
  }

  const actions = (
    <>
      <Button pending={test.pending} onClick={sendTest}>
        {t("test")}
      </Button>
      <IconButton icon={Pencil} label={t("editOne", { name })} onClick={onEdit} />
      <IconButton icon={Trash2} label={t("removeOne", { name })} onClick={() => setRemoving(true)} />
    </>
  );
  return (
    <Card title={name} description={[t(`formats.${format}`), about].filter(Boolean).join(" · ")} actions={actions}>
      <div className="flex flex-wrap gap-1.5">
        {events.map((event) => (
          <Badge key={event}>{t(`events.${event}`)}</Badge>
        ))}
      </div>
      <ProblemNote problem={problem ?? undefined} className="mt-3" />
      <ProblemNote
        problem={warning}
        tone="warning"
        className="mt-3"
        actions={
          <Button size="sm" onClick={onCover}>
            {t("forOutages")}
          </Button>
        }
      />
      <ConfirmDialog
        open={removing}
        onOpenChange={setRemoving}
        title={t("confirm", { name })}
        description={t("warning")}
        action={t("confirmed")}
        pending={remove.pending}
        onConfirm={() => remove.run({ id })}
      />
    </Card>
  );
}
