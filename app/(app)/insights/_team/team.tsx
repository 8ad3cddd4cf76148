import Link from "next/link";
import { useState } from "react";
import { useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Loading, ProblemNote } from "@/app/_ui/index.ts";
import { Figure } from "../figure.tsx";
import { FiguresNote } from "../figures-note.tsx";
import { useCounting } from "../use-counting.ts";
import { type View, ViewChoice } from "../view-choice.tsx";
import { BeforeAndAfter } from "./before-and-after.tsx";
import { HandOvers } from "./hand-overs.tsx";
import { Load } from "./load.tsx";
import { useMessages } from "./messages.ts";
import { type Report, useBusinessTime } from "./report.ts";

export function Team() {
  const [view, setView] = useState<View>({ days: 30 });
  const { report, problem, loading, behind } = useCounting("getTeamReport", view);
  const empty = report?.handOvers.of === 0 && report.load.length === 0 && !report.before;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <ViewChoice view={view} onChange={setView} behind={behind} />
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      <FiguresNote view={view} empty={empty && !behind} onChange={setView} />
      {report && !empty && (
        <>
          <Headline report={report} view={view} />
          <div className="grid items-start gap-4 lg:grid-cols-2">
            <div className="grid min-w-0 gap-4">
              {report.load.length > 0 && <Load report={report} />}
              <BeforeAndAfter report={report} />
            </div>
            {report.handOvers.of > 0 && <HandOvers report={report} />}
          </div>
        </>
      )}
    </>
  );
}

function Headline({ report, view }: { report: Report; view: View }) {
  const t = useMessages();
  const format = useFormat();
  const time = useBusinessTime();
  const { can } = useViewer();
  const { conversations, unanswered, noReply, firstReply, resolution } = report;
  const { set, met, late, overdue } = report.targets;
  const due = met + late + overdue;
  const noTargets = (
    <>
      {t("targets.none")}{" "}
      {can("admin") && (
        <Link className="link underline" href={`/settings/mailboxes/${view.mailboxId ?? ""}`}>
          {t("targets.set")}
        </Link>
      )}
    </>
  );
  return (
    <div>
      <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-xl border bg-line shadow-card *:bg-surface *:p-4 lg:grid-cols-4">
        <Figure label={t("conversations")} note={t("rest", { unanswered, noReply })}>
          {format.number(conversations)}
        </Figure>
        <Figure label={t("firstReply")} note={t("firstNote", { count: firstReply.count, time: time(firstReply.p90) })}>
          {time(firstReply.median)}
        </Figure>
        <Figure
          label={t("resolution")}
          note={t("resolutionNote", { count: resolution.count, time: time(resolution.p90) })}
        >
          {time(resolution.median)}
        </Figure>
        <Figure
          label={t("targets.title")}
          note={due > 0 ? t("targets.note", { met, late, overdue }) : set ? t("targets.nothingDue") : noTargets}
        >
          {/* Rounded down, so that 100% means every one. */}
          {due > 0 ? format.percent(Math.floor((100 * met) / due) / 100) : "–"}
        </Figure>
      </dl>
      <p className="mt-2 text-muted text-xs">{t("about")}</p>
    </div>
  );
}
