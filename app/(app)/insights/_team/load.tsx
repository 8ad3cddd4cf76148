import { useFormat } from "@/app/_i18n/index.ts";
import { Card, cn, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { NUMBERS, type Report } from "./report.ts";

const COLUMNS = ["written", "approved", "other", "open"] as const;

export function Load({ report: { load } }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  return (
    <Card title={t("load.title")} description={t("load.about")}>
      <Table label={t("load.title")} className={cn(NUMBERS, "max-sm:text-xs max-sm:[&_tr>*]:px-1.5")}>
        <thead>
          <tr className="*:whitespace-normal *:align-bottom">
            <th>{t("load.who")}</th>
            {COLUMNS.map((column) => (
              <th key={column}>{t(`load.${column}`)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {load.map((row) => (
            <tr key={row.id ?? row.who}>
              <th scope="row" className="wrap-anywhere min-w-22 whitespace-normal font-normal">
                {row.who === "person" ? row.name : <span className="text-muted">{t(`who.${row.who}`)}</span>}
              </th>
              {COLUMNS.map((column) => (
                <td key={column} className={cn(row[column] === 0 && "text-muted")}>
                  {format.number(row[column])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
