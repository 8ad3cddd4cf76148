import { useFormat } from "@/app/_i18n/index.ts";
import { Card, Field, Input, Table } from "@/app/_ui/index.ts";
import type { Audition, Minutes } from "./audition.ts";
import { useGroupName, useMessages } from "./messages.ts";

interface SummaryProps {
  audition: Audition;
  minutes: Minutes;
  onMinutes(minutes: Minutes): void;
}

export function Summary({ audition: { estimate, total, topics, routes }, minutes, onMinutes }: SummaryProps) {
  const t = useMessages();
  const format = useFormat();
  const nameOf = useGroupName();
  const figures = [
    ["drafted", format.percent(estimate.draftedShare)],
    ["matching", estimate.draftedShare > 0 ? format.percent(estimate.matchingShare / estimate.draftedShare) : "–"],
    ["cost", estimate.cost === null ? t("notKnown") : format.money(estimate.cost)],
    ["hours", format.number(estimate.hoursSaved, 1)],
  ] as const;
  return (
    <>
      <Card title={t("estimate", { mails: estimate.mails })} description={t("estimateHint", { tried: total.tried })}>
        <dl className="grid grid-cols-2 gap-4 md:grid-cols-4">
          {figures.map(([name, value]) => (
            <div key={name} className="flex flex-col-reverse justify-end">
              <dt className="text-muted text-sm">{t(`figure.${name}`)}</dt>
              <dd className="font-semibold text-2xl tabular-nums tracking-tight">{value}</dd>
            </div>
          ))}
        </dl>
        <div className="mt-4 grid grid-cols-2 items-end gap-x-4 gap-y-3 border-t pt-4 md:grid-cols-4">
          <p className="col-span-2 self-center text-muted text-sm">{t("assumption")}</p>
          {(["writing", "checking"] as const).map((name) => (
            <Field key={name} label={t(name)}>
              <Input
                type="number"
                required
                min={0}
                max={600}
                step="any"
                defaultValue={minutes[name]}
                onChange={({ target }) =>
                  target.validity.valid && onMinutes({ ...minutes, [name]: target.valueAsNumber })
                }
              />
            </Field>
          ))}
        </div>
      </Card>
      <Figures label={t("byTopic")} kind={t("topic")} rows={topics.map((one) => ({ ...one, name: nameOf(one) }))} />
      <Figures
        label={t("byRoute")}
        kind={t("route")}
        rows={routes.map((one) => ({ ...one, id: one.route, name: t(`routes.${one.route}`) }))}
      />
    </>
  );
}

interface FiguresProps {
  label: string;
  kind: string;
  rows: (Audition["total"] & { id: string; name: string })[];
}

function Figures({ label, kind, rows }: FiguresProps) {
  const t = useMessages();
  const format = useFormat();
  const costs = rows.some(({ cost }) => cost !== 0);
  const names = [
    t("column.tried"),
    t("column.drafted"),
    t("column.matching"),
    ...(costs ? [t("cost")] : []),
    t("column.hours"),
  ];
  return (
    <Table
      label={label}
      className="table-auto bg-surface tabular-nums [&_:is(td,th+th)]:text-right max-sm:[&_:is(td,th)]:px-2 max-sm:[&_th]:whitespace-normal"
    >
      <thead>
        <tr>
          <th scope="col" className="w-2/5">
            {kind}
          </th>
          {names.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, name, tried, drafted, matching, cost, hoursSaved }) => (
          <tr key={id}>
            <th scope="row" className="wrap-anywhere min-w-24 whitespace-normal">
              {name}
            </th>
            {tried === 0 ? (
              <td colSpan={names.length} className="text-muted">
                {t("untried")}
              </td>
            ) : (
              <>
                <td>{format.number(tried)}</td>
                <td>{format.percent(drafted / tried)}</td>
                <td>{format.number(matching)}</td>
                {costs && <td>{format.money(cost)}</td>}
                <td>{format.number(hoursSaved, 1)}</td>
              </>
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
