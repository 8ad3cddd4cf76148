import Link from "next/link";
import { useFormat } from "@/app/_i18n/index.ts";
import { Card, Table } from "@/app/_ui/index.ts";
import { Figure } from "../figure.tsx";
import { useMessages } from "./messages.ts";
import { type Report, useCost } from "./report.ts";

export function Headline({ report: { total } }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  const costOf = useCost();
  const { mails, rungs, unedited, edited, rejected, firstReply, saved } = total;
  const decisions = unedited + edited + rejected;
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-xl border bg-line shadow-card *:bg-surface *:p-4 max-lg:*:first:col-span-2 lg:grid-cols-5">
      <Figure label={t("mails")} note={t("lowRungs", { share: format.percent((rungs.rule + rungs.learned) / mails) })}>
        {format.number(mails)}
      </Figure>
      <Figure
        label={t("costPerMail")}
        note={(total.cost !== null || total.knownCost > 0) && t("inAll", { amount: costOf(total) })}
      >
        {costOf(total, mails)}
      </Figure>
      <Figure label={t("saved")} note={t("avoided", { count: total.avoidedCalls })}>
        {saved === null ? t("unknown") : format.money(saved)}
      </Figure>
      <Figure label={t("uneditedShare")} note={t("ofDecisions", { count: decisions })}>
        {decisions > 0 ? format.percent(unedited / decisions) : "–"}
      </Figure>
      <Figure
        label={t("firstReply")}
        note={firstReply.p90 !== null && t("nineInTen", { time: format.duration(firstReply.p90) })}
      >
        {firstReply.median === null ? "–" : format.duration(firstReply.median)}
      </Figure>
    </dl>
  );
}

export function Outcomes({ report: { total } }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  return (
    <Card title={t("outcomes.title")} description={t("outcomes.about")}>
      <dl className="grid grid-cols-3 gap-4">
        <Figure label={t("outcomes.sent")} note={t("outcomes.automatic", { count: total.automatic })}>
          {format.number(total.sent)}
        </Figure>
        <Figure label={t("outcomes.bounced")} note={total.sent > 0 && format.percent(total.bounced / total.sent, 1)}>
          {format.number(total.bounced)}
        </Figure>
        <Figure label={t("outcomes.reopened")} note={t("outcomes.wroteAgain")}>
          {format.number(total.reopened)}
        </Figure>
      </dl>
    </Card>
  );
}

export function Categories({ report: { categories } }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  const costOf = useCost();
  const dearest = Math.max(...categories.map(({ knownCost }) => knownCost));
  return (
    <Card title={t("categories.title")}>
      <Table
        label={t("categories.title")}
        className="tabular-nums [&_tr>:not(:first-child)]:whitespace-nowrap [&_tr>:not(:first-child)]:text-right"
      >
        <thead>
          <tr>
            <th>{t("category")}</th>
            <th className="max-sm:hidden">{t("mails")}</th>
            <th>{t("categories.cost")}</th>
            <th>{t("categories.perMail")}</th>
          </tr>
        </thead>
        <tbody>
          {categories
            .toSorted((a, b) => b.knownCost - a.knownCost)
            .map((one) => (
              <tr key={one.category ?? ""}>
                <th scope="row" className="wrap-anywhere w-1/2 min-w-24 whitespace-normal font-normal">
                  {one.category ?? <span className="text-muted">{t("categories.none")}</span>}
                  {one.knownCost > 0 && (
                    <div
                      aria-hidden
                      className="mt-1 h-1.5 min-w-0.5 rounded-full bg-model"
                      style={{ width: `${(100 * one.knownCost) / dearest}%` }}
                    />
                  )}
                </th>
                <td className="max-sm:hidden">{format.number(one.mails)}</td>
                <td>{costOf(one)}</td>
                <td>{costOf(one, one.mails)}</td>
              </tr>
            ))}
        </tbody>
      </Table>
    </Card>
  );
}

export function Waiting({ report: { waiting } }: { report: Report }) {
  const t = useMessages();
  const format = useFormat();
  return (
    <Card title={t("waiting.title")} description={t("waiting.count", { count: waiting.total })}>
      {waiting.oldest.length > 0 && (
        <ol className="-mx-2 -mb-2 text-sm">
          {waiting.oldest.map(({ conversationId, name, address, subject, place, since }) => (
            <li key={conversationId}>
              <Link
                href={`/inbox?place=${place}&conversation=${conversationId}`}
                className="flex gap-3 rounded-md px-2 py-1.5 hover:bg-canvas"
              >
                <span className="max-w-[40%] shrink-0 truncate font-medium">{name || address}</span>
                <span className="grow truncate text-muted">{subject || t("noSubject")}</span>
                <span className="shrink-0 tabular-nums">{format.duration(Math.max(1000, Date.now() - since))}</span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
