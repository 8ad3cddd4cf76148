import { useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Card, LinkButton, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { NUMBERS, type Report, useBusinessTime } from "./report.ts";

type Era = Pick<Report, "conversations" | "unanswered" | "firstReply" | "resolution">;

export function BeforeAndAfter({ report }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();

  const time = useBusinessTime();
  const { can } = useViewer();
  const { before } = report;
  if (!before) {
    const action = can("design") && (
      <LinkButton size="sm" href="/history">
        {t("change.import")}
      </LinkButton>
    );
    return <Card title={t("change.title")} description={t("change.none")} actions={action} />;
  }
  const share = (count: number, { conversations }: Era) =>
    conversations ? format.percent(count / conversations) : "–";

  const rows: [string, (era: Era) => string][] = [
    [t("conversations"), (era) => format.number(era.conversations)],
    [t("change.answered"), (era) => share(era.firstReply.count, era)],
    [t("change.waiting"), (era) => (era === before ? "–" : share(era.unanswered, era))],
    [t("change.withinHour"), (era) => share(era.firstReply.withinHour, era)],
    [t("change.firstMedian"), (era) => time(era.firstReply.median)],
    [t("change.firstP90"), (era) => time(era.firstReply.p90)],
    [t("change.lastMedian"), (era) => time(era.resolution.median)],
  ];
  return (
    <Card title={t("change.title")} description={t("change.about")}>
      <Table label={t("change.title")} className={NUMBERS}>
        <thead>
          <tr className="*:align-top">
            <th>
              <span className="sr-only">{t("change.figure")}</span>
            </th>
            {([before, report] as const).map((era) => (
              <th key={era === before ? "before" : "after"}>
                {era === before ? t("change.before") : t("change.after")}
                <span className="block font-normal text-xs">{format.day(era.from)} –</span>
                <span className="block font-normal text-xs">{format.day(era.to)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, figureOf]) => (
            <tr key={label}>
              <th scope="row" className="whitespace-normal font-normal">
                {label}
              </th>
              <td>{figureOf(before)}</td>
              <td className="font-medium">{figureOf(report)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {before.mailboxesWithout > 0 && (
        <p className="mt-3 text-muted text-xs">{t("change.partly", { count: before.mailboxesWithout })}</p>
      )}
    </Card>
  );
}
