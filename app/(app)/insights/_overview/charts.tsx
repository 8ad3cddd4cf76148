import { RUNGS, type Rung } from "#engine/steps/step.ts";
import { DAY, HOUR, MINUTE, SECOND } from "#platform/base/time.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { useRungName } from "@/app/_ui/index.ts";
import { Chart, type Series } from "./chart.tsx";
import { useMessages } from "./messages.ts";
import { type Report, useCost } from "./report.ts";

const COLOURS: Record<Rung, string> = {
  rule: "bg-rule",
  learned: "bg-learned",
  model: "bg-model",
  agent: "bg-agent",
  person: "bg-person",
};

export function Charts({ report }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  const nameOf = useRungName();
  const costOf = useCost();
  const { callPrice } = report;
  const counting = { report, format: format.number, units: [1] };
  const inCalls: Series[] = [
    { name: t("saving.made"), colour: "bg-model", value: ({ calls }) => calls },
    { name: t("saving.avoided"), colour: "bg-learned/45", value: ({ avoidedCalls }) => avoidedCalls },
  ];
  const inMoney: Series[] = [
    { name: t("saving.spent"), colour: "bg-model", value: ({ knownCost }) => knownCost, text: costOf },
    { name: t("saved"), colour: "bg-learned/45", value: ({ saved }) => saved },
  ];
  return (
    <>
      <Chart
        {...counting}
        tall
        title={t("byRung.title")}
        about={t("byRung.about")}
        series={RUNGS.map((rung) => ({ name: nameOf(rung), colour: COLOURS[rung], value: ({ rungs }) => rungs[rung] }))}
      />
      <div className="grid gap-4 lg:grid-cols-2">
        <Chart
          report={report}
          title={t("costPerMail")}
          about={t("cost.about")}
          format={format.money}
          series={[
            {
              name: t("costPerMail"),
              colour: "bg-model",
              value: ({ knownCost, mails }) => (mails > 0 ? knownCost / mails : null),
              text: (period) => (period.mails > 0 ? costOf(period, period.mails) : "–"),
            },
          ]}
        />
        {callPrice === null ? (
          <Chart {...counting} title={t("saving.title")} about={t("saving.unpriced")} series={inCalls} />
        ) : (
          <Chart
            report={report}
            title={t("saving.title")}
            about={t("saving.priced", { price: format.money(callPrice) })}
            format={format.money}
            series={inMoney}
          />
        )}
        <Chart
          {...counting}
          title={t("approvals.title")}
          about={t("approvals.about")}
          series={[
            { name: t("approvals.unedited"), colour: "bg-accent", value: ({ unedited }) => unedited },
            { name: t("approvals.edited"), colour: "bg-accent/40", value: ({ edited }) => edited },
            { name: t("approvals.rejected"), colour: "bg-danger", value: ({ rejected }) => rejected },
          ]}
        />
        <Chart
          report={report}
          title={t("reply.title")}
          about={t("reply.about")}
          format={format.duration}
          units={[SECOND, MINUTE, HOUR, DAY]}
          series={[{ name: t("reply.median"), colour: "bg-accent", value: ({ firstReply }) => firstReply.median }]}
        />
      </div>
    </>
  );
}
