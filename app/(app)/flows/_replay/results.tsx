import type { ReactNode } from "react";
import { ROUTES } from "#engine/decision/decide.ts";
import { RUNGS } from "#engine/steps/step.ts";
import type { Route, Side } from "#features/replay/routes.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Note, RungBadge, Table } from "@/app/_ui/index.ts";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages as useTrialMessages } from "../_trial/messages.ts";
import { Differences } from "./differences.tsx";
import { useMessages } from "./messages.ts";
import { RouteBadge } from "./route-badge.tsx";

export type Replay = NonNullable<OutputOf<"getReplay">>;

const OUTCOMES = ["send", "draft", "person", "waiting", "done", "unknown"] as const;

/** Each listed mail opens in Try it. */
export function Results({ replay, onTry }: { replay: Replay; onTry(messageId: string): void }) {
  const t = useMessages();
  const format = useFormat();
  const { compared, changed, changedCount, wrong, wrongCount, correctionsChecked, reusedAnswers, spent } = replay;
  const asked = (main: string | null, also: (string | null)[] = []) =>
    [main ?? t("noCategory"), ...also.map((name) => name ?? t("somethingElse"))].join(" + ");
  return (
    <>
      {compared && <Differences replay={replay} onTry={onTry} />}
      <Comparison replay={replay} />
      <p className="-mt-3 text-muted text-xs empty:hidden">
        {reusedAnswers > 0 && `${t("reused", { count: reusedAnswers })} `}
        {spent.calls > 0 &&
          t("spent", { calls: spent.calls, cost: spent.cost === null ? t("unpriced") : format.money(spent.cost) })}
      </p>
      {correctionsChecked > 0 && wrongCount === 0 && (
        <Note tone="success" title={t("right", { count: correctionsChecked })} />
      )}
      {wrongCount > 0 && (
        <Mails title={t("wrong", { count: wrongCount })} items={wrong} total={wrongCount} onTry={onTry}>
          {({ expected, got, also }) => (
            <span className="text-danger">
              {t("corrected", { expected: asked(expected, also?.expected), got: asked(got, also?.got) })}
            </span>
          )}
        </Mails>
      )}
      {!compared && changed.length > 0 && (
        <Mails title={t("routes")} items={changed} total={changedCount} onTry={onTry}>
          {({ after }) => <Way route={after} />}
        </Mails>
      )}
    </>
  );
}

function Comparison({ replay: { compared, before, after } }: { replay: Replay }) {
  const t = useMessages();
  const trial = useTrialMessages();
  const format = useFormat();
  const sides = compared ? [before, after] : [after];
  const settled = ({ rungs }: Side) => RUNGS.reduce((sum, rung) => sum + rungs[rung], 0) || 1;
  const row = (key: string, label: ReactNode, cell: (side: Side) => string) => (
    <tr key={key} className="*:py-1.5">
      <th scope="row" className="whitespace-normal font-normal">
        {label}
      </th>
      {compared && <td className="text-right text-muted tabular-nums">{cell(before)}</td>}
      <td className={`text-right tabular-nums ${compared && cell(before) !== cell(after) ? "font-semibold" : ""}`}>
        {cell(after)}
      </td>
    </tr>
  );
  const group = (name: "routes" | "rungs" | "outcomes" | "spending", rows: ReactNode[]) =>
    rows.length > 0 && (
      <tbody>
        <tr>
          <th scope="rowgroup" colSpan={sides.length + 1} className="bg-canvas py-1 font-medium text-muted text-xs">
            {t(`groups.${name}`)}
          </th>
        </tr>
        {rows}
      </tbody>
    );
  return (
    <Table label={t("comparison")}>
      <thead>
        <tr>
          <th>
            <span className="sr-only">{t("comparison")}</span>
          </th>
          {compared && <th className="text-right">{t("before")}</th>}
          <th className="text-right">{t("draft")}</th>
        </tr>
      </thead>
      {group(
        "routes",
        ROUTES.filter((route) => sides.some(({ routes }) => routes?.[route])).map((route) =>
          row(route, <RouteBadge route={route} />, ({ routes }) => format.number(routes?.[route] ?? 0)),
        ),
      )}
      {group(
        "rungs",
        RUNGS.filter((rung) => sides.some(({ rungs }) => rungs[rung] > 0)).map((rung) =>
          row(rung, <RungBadge rung={rung} />, (side) => format.percent(side.rungs[rung] / settled(side), 1)),
        ),
      )}
      {group(
        "outcomes",
        OUTCOMES.filter((outcome) => sides.some(({ outcomes }) => outcomes[outcome])).map((outcome) =>
          row(outcome, trial(`outcome.${outcome}`), ({ outcomes }) => format.number(outcomes[outcome] ?? 0)),
        ),
      )}
      {group("spending", [
        row("calls", t("modelCalls"), ({ calls }) => format.number(calls)),
        row("cost", t("cost"), ({ cost }) => (cost === null ? t("unpriced") : format.money(cost))),
      ])}
    </Table>
  );
}

interface MailsProps<Item> {
  title: string;
  items: Item[];
  total: number;
  onTry(messageId: string): void;
  children(item: Item): ReactNode;
}

function Mails<Item extends Pick<Replay["changed"][number], "mail">>({
  title,
  items,
  total,
  onTry,
  children,
}: MailsProps<Item>) {
  const t = useMessages();
  return (
    <PanelSection title={title}>
      <ul className="max-h-96 divide-y overflow-y-auto rounded-lg border empty:hidden">
        {[...items.entries()].map(([position, item]) => (
          <li key={position}>
            <button
              type="button"
              onClick={() => onTry(item.mail.id)}
              className="wrap-anywhere block w-full px-3 py-2 text-left text-xs -outline-offset-2 hover:bg-canvas"
            >
              <span className="mb-0.5 block truncate font-medium text-sm">{item.mail.subject || t("noSubject")}</span>
              {children(item)}
            </button>
          </li>
        ))}
      </ul>
      {total > items.length && <p className="text-muted text-xs">{t("newest", { count: items.length })}</p>}
    </PanelSection>
  );
}

function Way({ route: { path, category, outcome, targets } }: { route: Route }) {
  const trial = useTrialMessages();
  return [category, path.at(-1), ...targets, trial(`outcome.${outcome}`)].filter(Boolean).join(" › ");
}
