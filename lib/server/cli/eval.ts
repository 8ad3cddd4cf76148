import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileFlow } from "#engine/flow/compile.ts";
import { readWrittenCase } from "#features/evals/cases.ts";
import type { WrittenCase } from "#features/evals/read-cases.ts";
import { CASES_AT_ONCE, type Candidate, reasonToStop, runCase } from "#features/evals/run-case.ts";
import { standInMailbox } from "#features/evals/runs.ts";
import { totalsOf } from "#features/evals/score.ts";
import { createConfig, packagePath } from "#platform/base/config.ts";
import { invalid, type Problem } from "#platform/base/errors.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import { modelOf } from "#platform/models/models.ts";
import { allowedHosts } from "#platform/net/allowed-hosts.ts";
import { portsFor } from "#server/worker/ports.ts";
import { loadKnowledge, loadTables, readCaseFile, readGiven } from "./eval-files.ts";
import { describeReport, type Report, readReport } from "./eval-report.ts";
import { readFlowFile } from "./flow-file.ts";
import { progressBar } from "./progress-bar.ts";
import { printable } from "./terminal.ts";

interface Options {
  flow?: string;
  scenarios?: boolean;
  threshold?: number;
  knowledge?: string[];
  table?: string[];
  allowHost?: string[];
  encoding?: string;
  compare?: string;
  json?: boolean;
}

/** Exits with 1 below the threshold, and with 3 when a case could not be scored, so that an outage is no pass. */
export async function evaluate(given: string | undefined, options: Options): Promise<void> {
  const { file, flow: flowFile, knowledge = [], table = [] } = sourcesOf(given, options);
  const flow = compileFlow(await readFlowFile(flowFile));
  const { cases, ignored } = await readCaseFile(file, options.encoding);
  if (ignored.length > 0) console.error(printable(`Not used, since a case has no such field: ${ignored.join(", ")}`));
  const earlier = options.compare ? readReport(options.compare, await readGiven(options.compare)) : undefined;

  const { stopped, ...run } = await inScratchStore(async (store) => {
    await allowedHosts.set(store, options.allowHost ?? []);
    await loadKnowledge(store, knowledge);
    await loadTables(store, table, flow);
    const model = await modelOf(store);
    if (!model && options.scenarios)
      throw usage("The scenarios judge a model, and none is set.", "Set SORTROOM_MODEL.");
    return {
      model: model?.name ?? null,
      ...(await runAll(cases, { flowId: "eval", flow, model, portsFor: portsFor(store) })),
    };
  });
  const totals = totalsOf(run.cases);
  const report: Report = {
    flow: flow.definition.name,
    score: totals.passed / cases.length,
    planned: cases.length,
    totals,
    ...run,
  };
  console.log(options.json ? JSON.stringify(report) : describeReport(report, earlier));

  if (stopped) console.error(printable(`Stopped early. ${stopped.message} ${stopped.remedy}`));
  if (totals.errors > 0) process.exitCode = 3;
  else if (report.score < (options.threshold ?? 0) - Number.EPSILON) {
    console.error(`Below the threshold of ${Number(((options.threshold ?? 0) * 100).toFixed(4))}%.`);
    process.exitCode = 1;
  }
}

function sourcesOf(file: string | undefined, options: Options) {
  if (options.scenarios && !file) {
    return {
      file: packagePath("evals/scenarios.jsonl"),
      flow: options.flow ?? packagePath("evals/flow.json"),
      knowledge: [packagePath("evals/knowledge")],
      table: [packagePath("evals/orders.csv")],
    };
  }
  if (file && options.flow && !options.scenarios) return { ...options, file, flow: options.flow };
  throw usage("It is not clear what to run.", "Give a file of cases and --flow, or else --scenarios.");
}

async function runAll(written: WrittenCase[], candidate: Candidate) {
  const mailbox = standInMailbox();
  const progress = progressBar();
  const cases: Report["cases"] = [];
  let stopped: Problem | undefined;
  while (cases.length < written.length && !stopped) {
    const batch = await Promise.all(
      written.slice(cases.length, cases.length + CASES_AT_ONCE).map(async (one) => {
        const read = await readWrittenCase(one, mailbox);
        const result = await runCase(read, mailbox, candidate);
        progress.count();
        return { name: one.name, key: read.key, ...result };
      }),
    );
    cases.push(...batch);
    stopped = reasonToStop(batch);
    progress.set(cases.length, written.length);
    progress.show();
  }
  progress.hide();
  return { cases, stopped };
}

/** Knowledge, look-ups and the spending caps then work exactly as they do in the app. */
async function inScratchStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-eval-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
  const store = await openStore(createConfig(folder, "http://127.0.0.1"));
  return work(store).finally(store.close);
}

function usage(message: string, remedy: string) {
  return invalid("eval-usage", message, remedy);
}
