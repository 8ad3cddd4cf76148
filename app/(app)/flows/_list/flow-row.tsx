import { CopyPlus, Download, Ellipsis, Inbox, Share2, Trash2, Workflow } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { call, type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, ConfirmDialog, IconButton, Menu, MenuItem, toast, useProblemToast } from "@/app/_ui/index.ts";
import { useExport } from "../_files/export.tsx";
import { useMessages } from "./messages.ts";

type Listed = OutputOf<"listFlows">["items"][number];

export function FlowRow({ flow }: { flow: Listed }) {
  const t = useMessages();
  const format = useFormat();
  const { id, name, steps, savedAt, author, version, unpublished, mailboxes, shared, older } = flow;
  const inUse = version !== null && mailboxes.length > 0;
  return (
    <li className="relative flex items-center gap-3 py-3 pr-2 pl-4 first:rounded-t-xl last:rounded-b-xl hover:bg-canvas">
      <span
        className={`flex size-9 shrink-0 items-center justify-center rounded-lg max-sm:hidden ${inUse ? "bg-success-soft text-success" : "bg-sunken text-muted"}`}
      >
        <Workflow aria-hidden className="size-4" />
      </span>
      <div className="flex min-w-0 grow flex-wrap items-center gap-x-4 gap-y-1.5">
        <div className="min-w-0 grow basis-56">
          <Link href={`/flows/${id}`} className="block truncate font-medium after:absolute after:inset-0">
            {name}
          </Link>
          <p className="truncate text-muted text-xs">
            {t("steps", { count: steps })} · {t("edited", { when: format.when(savedAt), name: author.name })}
          </p>
        </div>
        <p className="flex min-w-0 items-center gap-1.5 text-muted text-xs">
          <Inbox aria-hidden className="size-3.5 shrink-0" />
          <span className="truncate">{mailboxes.map(({ address }) => address).join(", ") || t("unused")}</span>
        </p>
        <div className="flex flex-wrap gap-1.5">
          {shared && <Badge>{t("shared")}</Badge>}
          {older.runs + older.drafts > 0 && <Badge tone="warning">{t("older")}</Badge>}
          {version !== null && <Badge tone={inUse ? "success" : "neutral"}>{t("version", { number: version })}</Badge>}
          {unpublished && <Badge tone="warning">{t(version === null ? "draft" : "unpublished")}</Badge>}
        </div>
      </div>
      <RowMenu flow={flow} />
    </li>
  );
}

function RowMenu({ flow: { id, name, version, shared, changeable, mailboxes: users } }: { flow: Listed }) {
  const t = useMessages();
  const { can } = useViewer();
  const showProblem = useProblemToast();
  const mailboxes = useOperation("listMailboxes", {}).data?.items ?? [];
  const creating = useAction("createFlow");
  const assigning = useAction("setMailboxFlow");
  const deleting = useAction("deleteFlow");
  const sharing = useAction("shareFlow");
  const exporting = useExport(id);
  const [confirming, setConfirming] = useState(false);

  async function duplicate() {
    const { definition } = await call("getFlow", { id });
    await creating.run({ name: t("copyName", { name: name.slice(0, 180) }), definition });
  }

  async function assign({ id: mailbox, address, flowId }: (typeof mailboxes)[number]) {
    if (!(await assigning.run({ id: mailbox, flow: { id } }))) return;
    const undo = () => assigning.run({ id: mailbox, flow: flowId ? { id: flowId } : null });
    toast.success(t("nowUses", { address, name }), { action: { label: t("undo"), onClick: undo } });
  }

  function askToDelete() {
    const [user] = users;
    if (user) toast(t("inUse", { address: user.address }));
    else setConfirming(true);
  }

  const others = can("publish") && version !== null ? mailboxes.filter(({ flowId }) => flowId !== id) : [];
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("actions", { name })} className="relative" />}>
        {others.map((mailbox) => (
          <MenuItem key={mailbox.id} icon={Inbox} onSelect={() => assign(mailbox)}>
            {t("useFor", { address: mailbox.address })}
          </MenuItem>
        ))}
        {can("design") && (
          <MenuItem icon={CopyPlus} onSelect={() => duplicate().catch(showProblem)}>
            {t("duplicate")}
          </MenuItem>
        )}
        <MenuItem icon={Download} onSelect={() => exporting.start()}>
          {t("export")}
        </MenuItem>
        {can("publish") && changeable && (
          <>
            <MenuItem icon={Share2} onSelect={() => sharing.run({ id, shared: !shared })}>
              {t(shared ? "unshare" : "share")}
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={askToDelete}>
              {t("delete")}
            </MenuItem>
          </>
        )}
      </Menu>
      {exporting.dialog}
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={t("deleteTitle", { name })}
        description={t("deleteHint")}
        action={t("delete")}
        pending={deleting.pending}
        onConfirm={() => deleting.run({ id }).then(() => setConfirming(false))}
      />
    </>
  );
}
