import { DatabaseBackup } from "lucide-react";
import { type InputOf, type OutputOf, useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button, Card, ProblemNote, Table, toast } from "@/app/_ui/index.ts";
import { Choice } from "./choice.tsx";
import { useMessages } from "./messages.ts";

export function Backups({ policy, folder, backups, problem }: OutputOf<"getDataPolicy">) {
  const t = useMessages();
  const format = useFormat();
  const save = useAction("setDataPolicy");
  const make = useAction("makeBackup");
  const change = async (changes: InputOf<"setDataPolicy">) => (await save.run(changes)) && toast.success(t("saved"));
  const now = (
    <Button
      icon={DatabaseBackup}
      pending={make.pending}
      onClick={async () => (await make.run({})) && toast.success(t("backups.made"))}
    >
      {t("backups.now")}
    </Button>
  );
  return (
    <Card
      title={t("backups.title")}
      description={<span className="wrap-anywhere">{t("backups.help", { folder })}</span>}
      actions={now}
    >
      <div className="flex flex-col gap-4">
        <ProblemNote problem={problem ?? undefined} />
        <div className="grid gap-4 sm:grid-cols-2">
          <Choice
            label={t("backups.every")}
            value={policy.backupEveryDays}
            among={[1, 7, 30]}
            name={(days) => t("backups.days", { days })}
            none={t("backups.never")}
            onChange={(backupEveryDays) => change({ backupEveryDays })}
          />
          <Choice
            label={t("backups.kept")}
            value={policy.backupsKept}
            among={[1, 3, 7, 14, 30]}
            name={String}
            onChange={(kept) => change({ backupsKept: kept ?? undefined })}
          />
        </div>
        {backups.length > 0 && (
          <Table label={t("backups.file")}>
            <thead>
              <tr>
                <th>{t("backups.at")}</th>
                <th>{t("backups.size")}</th>
                <th>{t("backups.file")}</th>
              </tr>
            </thead>
            <tbody className="whitespace-nowrap">
              {backups.map(({ name, at, size, rotated }) => (
                <tr key={name}>
                  <td>{format.dateTime(at)}</td>
                  <td>{format.bytes(size)}</td>
                  <td className="text-muted">
                    {name} {!rotated && <Badge>{t("backups.stays")}</Badge>}
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
        {backups.some(({ rotated }) => !rotated) && <p className="text-muted text-sm">{t("backups.staysHelp")}</p>}
      </div>
    </Card>
  );
}
