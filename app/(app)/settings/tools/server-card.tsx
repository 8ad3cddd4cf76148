import { Pencil, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { fold } from "#platform/base/text.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Button, Card, ConfirmDialog, IconButton, Input, Note, ProblemNote } from "@/app/_ui/index.ts";
import { Sharing } from "../../_sharing/sharing.tsx";
import { useMessages } from "./messages.ts";
import { ServerDialog } from "./server-dialog.tsx";
import { ToolRow } from "./tool-row.tsx";

export type Server = OutputOf<"saveToolServer">;

const FILTER_FROM = 10;

export function ServerCard({ server }: { server: Server }) {
  const t = useMessages();
  const { name, url, auth, problem, tools } = server;
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const [filter, setFilter] = useState("");
  const refresh = useAction("refreshToolServer");
  const remove = useAction("deleteToolServer");
  const signIn = useAction("startToolServerSignIn", { refresh: false });
  const close = () => setDialog(undefined);
  const shown = tools.filter((tool) => fold(`${tool.name} ${tool.description}`).includes(fold(filter.trim())));
  const signInButton = auth === "oauth" && (
    <Button
      pending={signIn.pending}
      onClick={() => signIn.run({ name }).then((answer) => answer && location.assign(answer.url))}
    >
      {t("signIn")}
    </Button>
  );

  return (
    <Card
      title={name}
      description={
        <>
          <span className="wrap-anywhere">{url ?? t("program")}</span>
          <Sharing thing={server} operation="shareToolServer" />
        </>
      }
      actions={
        <>
          <Button icon={RefreshCw} pending={refresh.pending} onClick={() => refresh.run({ name })}>
            {t("refresh")}
          </Button>
          {url && <IconButton icon={Pencil} label={t("editOne", { name })} onClick={() => setDialog("edit")} />}
          {url && <IconButton icon={Trash2} label={t("removeOne", { name })} onClick={() => setDialog("delete")} />}
        </>
      }
    >
      <div className="flex flex-col gap-3">
        {signInButton && problem?.code === "tool-server-sign-in" ? (
          <Note tone="accent" title={t("signInNeeded")} actions={signInButton} />
        ) : (
          <ProblemNote problem={problem} actions={signInButton} />
        )}
        {tools.length >= FILTER_FROM && (
          <Input
            type="search"
            aria-label={t("filter", { count: tools.length })}
            placeholder={t("filter", { count: tools.length })}
            value={filter}
            onValue={setFilter}
          />
        )}
        {shown.length > 0 ? (
          <ul className="-mb-3 divide-y border-t">
            {shown.map((tool) => (
              <ToolRow key={tool.name} server={name} tool={tool} />
            ))}
          </ul>
        ) : (
          !problem && <p className="text-muted text-sm">{t(server.checkedAt === null ? "notRead" : "noTools")}</p>
        )}
      </div>
      {dialog === "edit" && <ServerDialog earlier={server} close={close} />}
      <ConfirmDialog
        open={dialog === "delete"}
        onOpenChange={close}
        title={t("removeOne", { name })}
        description={t("removeHelp")}
        action={t("removeAction")}
        pending={remove.pending}
        onConfirm={() => remove.run({ name }).then(close)}
      />
    </Card>
  );
}
