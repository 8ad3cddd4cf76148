"use client";

import { Check, Minus, TriangleAlert, X } from "lucide-react";
import type { CaseResult } from "#features/evals/schema.ts";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Badge, Button, Dialog, Facts, ProblemNote, RungBadge } from "@/app/_ui/index.ts";
import { Changes } from "../flows/_replay/changes.tsx";
import { useMessages } from "./messages.ts";
import { useWords } from "./words.ts";

const LOOKS = {
  passed: ["success", Check],
  failed: ["danger", X],
  error: ["warning", TriangleAlert],
  notRun: ["neutral", Minus],
} as const;

export function Verdict({ result }: { result: CaseResult | null | undefined }) {
  const t = useMessages();
  const verdict = result?.verdict ?? "notRun";
  const [tone, Icon] = LOOKS[verdict];
  return (
    <Badge tone={tone} className="self-start">
      <Icon aria-hidden className="size-3" />
      {t(`verdict.${verdict}`)}
    </Badge>
  );
}

export function CaseMail({ saved }: { saved: OutputOf<"getCase"> }) {
  return (
    <div className="wrap-anywhere rounded-lg border bg-canvas p-3 text-sm">
      <p className="font-medium">{saved.subject}</p>
      <p className="mb-2 text-muted text-xs">{saved.address}</p>
      <p className="line-clamp-12 whitespace-pre-wrap">{saved.text}</p>
    </div>
  );
}

export function ResultDialog({ id, runs, close }: { id: string; runs: OutputOf<"getEval">[]; close(): void }) {
  const t = useMessages();
  const words = useWords();
  const { data, problem } = useOperation("getCase", { id });
  return (
    <Dialog onOpenChange={close} size="xl" title={data?.name || t("case.title")}>
      <ProblemNote problem={problem} />
      {data && <CaseMail saved={data} />}
      <div className="mt-4 grid gap-5 sm:auto-cols-fr sm:grid-flow-col">
        {runs.map((run) => {
          const result = run.cases.find((one) => one.id === id)?.result;
          return (
            <section key={run.id} className="wrap-anywhere flex min-w-0 flex-col gap-2.5 text-sm">
              <h3 className="flex items-center justify-between gap-2 font-medium">
                {words.run(run)} <Verdict result={result} />
              </h3>
              {result && <Result result={result} saved={data} />}
            </section>
          );
        })}
      </div>
    </Dialog>
  );
}

function Result({ result, saved }: { result: CaseResult; saved: OutputOf<"getCase"> | undefined }) {
  const t = useMessages();
  const words = useWords();
  const phrase = usePhrase();
  const facts = [
    [t("category"), words.category(result.category)],
    [t("case.also"), result.also?.map(words.request).join(", ")],
    [t("case.route"), result.route && `${words.route(result.route)}. ${result.why ? phrase(result.why) : ""}`],
    [t("case.outcome"), words.outcome(result.outcome)],
    [t("result.rung"), <RungBadge key="rung" rung={result.rung} />],
    [t("result.path"), result.path.join(" → ")],
    [t("result.tools"), result.tools.join(" → ")],
    [t("modelCalls"), t("result.calls", { calls: result.usage.calls, needless: result.needlessCalls })],
    [t("cost"), words.cost(result.usage.cost)],
  ] as const;
  return (
    <>
      {result.misses.length > 0 && <p className="text-danger">{result.misses.map(words.miss).join(" ")}</p>}
      {result.changes && result.changes.length > 0 && (
        <div className="flex flex-col gap-3 rounded-lg border p-3">
          <Changes changes={result.changes} />
          {saved && result.misses.some(({ check }) => check === "effects") && <Accept saved={saved} result={result} />}
        </div>
      )}
      <Facts of={facts.filter(([, value]) => value)} className="[&>dt]:whitespace-nowrap" />
      <ProblemNote tone="neutral" problem={result.problem} />
      {result.reply && <p className="whitespace-pre-wrap rounded-lg border p-3">{result.reply}</p>}
    </>
  );
}

/** For a change to the flow that was meant. */
function Accept({ saved: { id, name, expected }, result }: { saved: OutputOf<"getCase">; result: CaseResult }) {
  const t = useMessages();
  const update = useAction("updateCase");
  if (!useViewer().can("design")) return null;
  if (update.data) return <p role="status">{t("result.accepted")}</p>;
  const accept = () =>
    update.run({ id, name: name || t("noSubject"), expected: { ...expected, effects: result.effects } });
  return (
    <Button size="sm" className="self-start" pending={update.pending} onClick={accept}>
      {t("result.accept")}
    </Button>
  );
}
