import { Download } from "lucide-react";
import { useState } from "react";
import { downloadUrl, useViewer } from "@/app/_client/index.ts";
import { Button, LinkButton, Loading, Menu, MenuItem, Note, ProblemNote } from "@/app/_ui/index.ts";
import { FiguresNote } from "../figures-note.tsx";
import { useCounting } from "../use-counting.ts";
import { type View, ViewChoice } from "../view-choice.tsx";
import { Charts } from "./charts.tsx";
import { useMessages } from "./messages.ts";
import { Categories, Headline, Outcomes, Waiting } from "./summaries.tsx";

export function Overview() {
  const t = useMessages();
  const { can } = useViewer();
  const [asked, setAsked] = useState<View>({ days: 30 });
  const { report, problem, loading, behind } = useCounting("getInsights", { ...asked, series: true });
  const hasMail = report !== undefined && report.total.mails > 0;

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <ViewChoice view={asked} onChange={setAsked} behind={behind} />
        <Menu
          trigger={
            <Button icon={Download} disabled={behind}>
              {t("export.title")}
            </Button>
          }
        >
          {(["days", "categories"] as const).map((table) => (
            <MenuItem key={table} onSelect={() => location.assign(downloadUrl("exportInsights", { ...asked, table }))}>
              {t(`export.${table}`)}
            </MenuItem>
          ))}
        </Menu>
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      <FiguresNote view={asked} empty={report !== undefined && !hasMail && !behind} onChange={setAsked} />
      {report && !hasMail && report.waiting.total > 0 && <Waiting report={report} />}
      {hasMail && (
        <>
          <Headline report={report} />
          {report.total.unpricedMails > 0 && (
            <Note
              title={t("unpriced.title", { count: report.total.unpricedMails })}
              actions={
                can("admin") && (
                  <LinkButton size="sm" href="/settings/model">
                    {t("unpriced.action")}
                  </LinkButton>
                )
              }
            >
              {t("unpriced.body")}
            </Note>
          )}
          <Charts report={report} />
          <div className="grid gap-4 lg:grid-cols-2">
            <Categories report={report} />
            <div className="grid min-w-0 grid-rows-[auto_1fr] gap-4">
              <Outcomes report={report} />
              <Waiting report={report} />
            </div>
          </div>
        </>
      )}
    </>
  );
}
