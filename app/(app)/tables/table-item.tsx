import { Ellipsis, Eye, Globe, Lock, RefreshCw, Table2, Trash2, Upload } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Badge,
  ConfirmDialog,
  Dialog,
  IconButton,
  Loading,
  Menu,
  MenuItem,
  ProblemNote,
  toast,
} from "@/app/_ui/index.ts";
import { Sharing } from "../_sharing/sharing.tsx";
import { useMessages } from "./messages.ts";
import { Rows } from "./rows.tsx";
import { TableDialog } from "./table-dialog.tsx";

export type StoredTable = OutputOf<"listTables">["items"][number];

export function TableItem({ table }: { table: StoredTable }) {
  const { id, name, source, addressColumn, unownedRows } = table;
  const t = useMessages();
  const format = useFormat();
  const mayChange = useViewer().can("publish");
  const [open, setOpen] = useState<"rows" | "replace" | "delete">();
  const close = () => setOpen(undefined);
  const refresh = useAction("refreshTable");
  const remove = useAction("deleteTable");
  const when = format.ago(table.checkedAt);
  const Access = addressColumn ? Lock : Globe;

  async function refreshNow() {
    if ((await refresh.run({ id }))?.problem === null) toast.success(t("refreshed"));
  }

  return (
    <li className="flex flex-col gap-3 px-4 py-3.5 md:px-5">
      <div className="flex items-center gap-3">
        <span className="flex size-9 shrink-0 items-center justify-center rounded-lg border bg-canvas text-muted max-sm:hidden">
          {refresh.pending ? (
            <RefreshCw aria-hidden className="size-4 animate-spin" />
          ) : (
            <Table2 aria-hidden className="size-4" />
          )}
        </span>
        <div className="min-w-0 grow">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <span className="wrap-anywhere font-medium">{name}</span>
            <Badge tone={addressColumn ? "neutral" : "warning"}>
              <Access aria-hidden className="size-3" />
              {t(addressColumn ? "pinned" : "public")}
            </Badge>
          </p>
          <p className="wrap-anywhere mt-0.5 text-muted text-sm">
            {t("size", { rows: table.rowCount, columns: table.columns.length })} ·{" "}
            {source ? t("fetched", { host: source.host, when }) : t("uploaded", { when })}
          </p>
          <Sharing thing={table} operation="shareTable" />
          {unownedRows > 0 && <p className="text-sm text-warning">{t("unowned", { count: unownedRows })}</p>}
        </div>
        {mayChange && (
          <div className="flex shrink-0 gap-1">
            <IconButton icon={Eye} label={t("view")} onClick={() => setOpen("rows")} />
            <Menu trigger={<IconButton icon={Ellipsis} label={t("actions", { name })} />}>
              {source && (
                <MenuItem icon={RefreshCw} onSelect={refreshNow}>
                  {t("refresh")}
                </MenuItem>
              )}
              <MenuItem icon={Upload} onSelect={() => setOpen("replace")}>
                {t("replace")}
              </MenuItem>
              <MenuItem icon={Trash2} danger onSelect={() => setOpen("delete")}>
                {t("delete")}
              </MenuItem>
            </Menu>
          </div>
        )}
      </div>
      <ProblemNote tone="warning" problem={table.problem}>
        {` ${t("stale", { when: format.dateTime(table.updatedAt) })}`}
      </ProblemNote>
      {open === "rows" && <RowsDialog table={table} close={close} />}
      {open === "replace" && <TableDialog earlier={table} close={close} />}
      <ConfirmDialog
        open={open === "delete"}
        onOpenChange={close}
        title={t("askToDelete", { name })}
        description={t("deleteHelp")}
        action={t("delete")}
        pending={remove.pending}
        onConfirm={() => remove.run({ id }).then(close)}
      />
    </li>
  );
}

function RowsDialog({ table: { id, name }, close }: { table: StoredTable; close(): void }) {
  const t = useMessages();
  const { data, problem, loading } = useOperation("sampleTable", { id });
  return (
    <Dialog onOpenChange={close} size="xl" title={name} description={t("firstRows")}>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data && <Rows label={name} {...data} />}
    </Dialog>
  );
}
