"use client";

import { useState } from "react";
import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Checkbox, Loading, ProblemNote, Table } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { ResultDialog, Verdict } from "./result.tsx";
import { useWords } from "./words.ts";

type Eval = OutputOf<"getEval">;

const PAGE = 100;

/** One run in full, or two side by side, the older first. */
export function Comparison({ first, second }: { first: string; second: string | undefined }) {
  const one = useOperation("getEval", { id: first }, { live: ["progress"] });
  const other = useOperation("getEval", { id: second ?? "" }, { live: ["progress"], enabled: Boolean(second) });
  const runs = [one.data ?? [], other.data ?? []].flat();
  if (runs.length === 0) return <Loading problem={one.problem} />;
  return (
    <>
      {runs.map(({ id, problem }) => (
        <ProblemNote key={id} tone="warning" problem={problem} />
      ))}
      <Figures runs={runs} />
      <Results runs={runs} />
    </>
  );
}

function Head({ label, runs }: { label: string; runs: Eval[] }) {
  const words = useWords();
  const format = useFormat();
  return (
    <thead>
      <tr>
        <th className="w-[30%]">{label}</th>
        {runs.map((run) => (
          <th key={run.id} className="wrap-anywhere whitespace-normal">
            <span className="text-ink">{words.run(run)}</span>{" "}
            <span className="font-normal">{format.when(run.createdAt)}</span>
          </th>
        ))}
      </tr>
    </thead>
  );
}

function Figures({ runs }: { runs: Eval[] }) {
  const t = useMessages();
  const format = useFormat();
  const words = useWords();
  const figures: [string, (run: Eval) => string][] = [
    [
      t("figure.passed"),
      ({ totals, planned }) =>
        `${t("outOf", { count: totals.passed, planned })} (${format.percent(totals.passed / Math.max(1, planned), 1)})`,
    ],
    [t("figure.unscored"), ({ totals, planned }) => format.number(planned - totals.passed - totals.failed)],
    [t("figure.steps"), ({ totals }) => format.number(totals.steps)],
    [t("modelCalls"), ({ totals }) => format.number(totals.calls)],
    [t("figure.needless"), ({ totals }) => format.number(totals.needlessCalls)],
    [t("figure.tokens"), ({ totals }) => format.number(totals.inputTokens + totals.outputTokens)],
    [t("cost"), ({ totals }) => words.cost(totals.cost)],
    [t("figure.time"), ({ totals }) => format.duration(totals.latency)],
  ];
  return (
    <Table label={t("figure.title")} className="table-fixed bg-surface tabular-nums">
      <Head label={t("figure.title")} runs={runs} />
      <tbody>
        {figures.map(([label, figure]) => (
          <tr key={label} className="first:font-semibold">
            <th scope="row" className="whitespace-normal py-1.5 font-normal text-muted">
              {label}
            </th>
            {runs.map((run) => (
              <td key={run.id} className="py-1.5">
                {figure(run)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Results({ runs }: { runs: Eval[] }) {
  const t = useMessages();
  const words = useWords();
  const [onlyMisses, setOnlyMisses] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const [open, setOpen] = useState<string>();
  const names = new Map(runs.flatMap(({ cases }) => cases.map(({ id, name }) => [id, name])));
  const byRun = runs.map(({ cases }) => new Map(cases.map(({ id, result }) => [id, result])));
  const rows = [...names]
    .map(([id, name]) => {
      const results = byRun.map((results) => results.get(id));
      const verdicts = new Set(results.flatMap((result) => result?.verdict ?? []));
      // What changed comes first, then what fails.
      return {
        id,
        name,
        results,
        interest: verdicts.size > 1 ? 2 : verdicts.size === 0 || verdicts.has("passed") ? 0 : 1,
      };
    })
    .filter(({ interest }) => interest > 0 || !onlyMisses)
    .sort((a, b) => b.interest - a.interest);
  return (
    <>
      <Checkbox
        className="-mb-2"
        label={t("onlyMisses")}
        checked={onlyMisses}
        onChange={({ target }) => setOnlyMisses(target.checked)}
      />
      <Table label={t("results")} className="table-fixed bg-surface">
        <Head label={t("case.title")} runs={runs} />
        <tbody>
          {rows.slice(0, limit).map(({ id, name, results }) => (
            <tr key={id} className="align-top">
              <td>
                <button
                  type="button"
                  className="wrap-anywhere text-left font-medium hover:underline"
                  onClick={() => setOpen(id)}
                >
                  {name || t("noSubject")}
                </button>
              </td>
              {runs.map((run, at) => (
                <td key={run.id}>
                  <div className="wrap-anywhere flex flex-wrap items-baseline gap-x-2 gap-y-1">
                    <Verdict result={results[at]} />
                    <span className="text-muted">{results[at]?.misses.map(words.miss).join(" ")}</span>
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {rows.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + PAGE)}>
          {t("more")}
        </Button>
      )}
      {open && <ResultDialog id={open} runs={runs} close={() => setOpen(undefined)} />}
    </>
  );
}
