"use client";

import { FlaskConical, Play, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Badge,
  Button,
  Card,
  Checkbox,
  ConfirmDialog,
  EmptyState,
  Field,
  IconButton,
  Input,
  Loading,
  ProblemNote,
  Select,
  submitsTo,
  Table,
  toggled,
} from "@/app/_ui/index.ts";
import { Comparison } from "./comparison.tsx";
import { useMessages } from "./messages.ts";
import { useWords } from "./words.ts";

type Run = OutputOf<"listEvals">["items"][number];

interface RunsProps {
  flowId: string;
  cases: number;
  unpublished: boolean;
}

export function Runs(flow: RunsProps) {
  const t = useMessages();
  const mayRun = useViewer().can("design");
  const { data, problem } = useOperation("listEvals", { flowId: flow.flowId }, { live: ["progress", "settings"] });
  const [picked, setPicked] = useState<string[]>();
  if (!data) return <Loading problem={problem} />;
  const ids = data.items.map(({ id }) => id);
  // Until a person picks, the latest run stands beside the one before it.
  const shown = picked?.filter((id) => ids.includes(id)) ?? ids.slice(0, 2).reverse();
  const toggle = (id: string) => setPicked(toggled(shown, id).slice(-2));
  const [first, second] = shown.toSorted();
  const busy = data.items.some(({ status }) => status === "running");
  return (
    <>
      {mayRun && <StartForm {...flow} model={data.model} busy={busy} onStart={() => setPicked(undefined)} />}
      {ids.length === 0 ? (
        <EmptyState
          icon={FlaskConical}
          help="reference/evals"
          title={t("runs.empty")}
          description={t("runs.emptyHelp")}
        />
      ) : (
        <Table label={t("tab.runs")} className="bg-surface">
          <thead>
            <tr>
              <th className="w-0">{t("runs.compare")}</th>
              <th>{t("runs.run")}</th>
              <th>{t("figure.passed")}</th>
              <th className="text-right max-sm:hidden">{t("cost")}</th>
              <th className="text-right max-sm:hidden">{t("runs.started")}</th>
              <td className="w-0" />
            </tr>
          </thead>
          <tbody>
            {data.items.map((run) => (
              <RunRow key={run.id} run={run} shown={shown.includes(run.id)} toggle={() => toggle(run.id)} />
            ))}
          </tbody>
        </Table>
      )}
      {first && <Comparison first={first} second={second} />}
    </>
  );
}

function StartForm({
  flowId,
  cases,
  unpublished,
  model,
  busy,
  onStart,
}: RunsProps & { model: string | null; busy: boolean; onStart(): void }) {
  const t = useMessages();
  const versions = useOperation("listFlowVersions", { id: flowId }, { live: ["flows"] }).data?.items;
  const start = useAction("startEval", { inline: true });

  async function submit(form: FormData) {
    const version = Number(form.get("version")) || undefined;
    if (await start.run({ flowId, version, model: String(form.get("model")) })) onStart();
  }

  return (
    <Card>
      <form className="flex flex-wrap items-end gap-3" {...submitsTo(submit)}>
        <Field label={t("start.version")} className="grow basis-40">
          <Select name="version">
            {unpublished && <option value="">{t("draft")}</option>}
            {versions?.map(({ number }) => (
              <option key={number} value={number}>
                {t("version", { number })}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("model")} className="grow-2 basis-56">
          <Input name="model" maxLength={200} spellCheck={false} placeholder={model ?? t("start.noModel")} />
        </Field>
        <Button
          type="submit"
          variant="primary"
          icon={Play}
          pending={start.pending || busy}
          disabled={cases === 0 || !versions}
        >
          {t("start.run", { cases })}
        </Button>
      </form>
      <p className="mt-3 text-muted text-xs">{t("start.help")}</p>
      <ProblemNote problem={start.problem} className="mt-3" />
    </Card>
  );
}

function RunRow({ run, shown, toggle }: { run: Run; shown: boolean; toggle(): void }) {
  const t = useMessages();
  const format = useFormat();
  const words = useWords();
  const mayRun = useViewer().can("design");
  const stop = useAction("stopEval");
  const remove = useAction("deleteEval");
  const [deleting, setDeleting] = useState(false);
  const { id, planned, totals, status } = run;
  const share = (count: number) => ({ width: `${(100 * count) / Math.max(1, planned)}%` });
  return (
    <tr className="whitespace-nowrap">
      <td>
        <Checkbox
          checked={shown}
          onChange={toggle}
          aria-label={`${words.run(run)}, ${format.dateTime(run.createdAt)}`}
        />
      </td>
      <td className="font-medium">{words.run(run)}</td>
      <td>
        <span className="flex items-center gap-2.5 tabular-nums">
          <span aria-hidden className="flex h-1.5 w-24 shrink-0 overflow-hidden rounded-full bg-line max-sm:hidden">
            <span className="bg-success transition-[width]" style={share(totals.passed)} />
            <span className="bg-danger transition-[width]" style={share(totals.failed)} />
            <span className="bg-warning transition-[width]" style={share(totals.errors)} />
          </span>
          {t("outOf", { count: totals.passed, planned })}
          {status !== "done" && <Badge tone={status === "running" ? "accent" : "warning"}>{t(`runs.${status}`)}</Badge>}
        </span>
      </td>
      <td className="text-right tabular-nums max-sm:hidden">{words.cost(totals.cost)}</td>
      <td className="text-right text-muted tabular-nums max-sm:hidden">{format.when(run.createdAt)}</td>
      <td className="py-1">
        {mayRun &&
          (status === "running" ? (
            <IconButton size="sm" icon={Square} label={t("runs.stop")} onClick={() => stop.run({ id })} />
          ) : (
            <IconButton size="sm" icon={Trash2} label={t("runs.delete")} onClick={() => setDeleting(true)} />
          ))}
        <ConfirmDialog
          open={deleting}
          onOpenChange={setDeleting}
          title={t("runs.delete")}
          description={t("runs.deleteHelp")}
          action={t("delete")}
          pending={remove.pending}
          onConfirm={() => remove.run({ id })}
        />
      </td>
    </tr>
  );
}
