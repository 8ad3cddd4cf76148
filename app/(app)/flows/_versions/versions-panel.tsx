import { Download, RotateCcw } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { diffFlows, isUnpublished } from "#engine/flow/diff.ts";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button, Field, IconButton, Note, Options, ProblemNote, Select, toast } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { Panel, PanelSection } from "../_editor/panel.tsx";
import type { ToolProps } from "../_editor/view.ts";
import { useExport } from "../_files/export.tsx";
import { Changes, marksOf } from "./changes.tsx";
import { useMessages } from "./messages.ts";
import { useLeftBehind, useRunCounts } from "./older-runs.tsx";

/** Versions are numbered from 1, and these stand beside them. */
const DRAFT = -1;
const NOTHING = 0;

export function VersionsPanel({ show, onClose }: ToolProps) {
  const t = useMessages();
  const format = useFormat();
  const { can } = useViewer();
  const { id, info, save } = useEditor();
  const { data, problem } = useOperation("listFlowVersions", { id }, { live: ["flows"] });
  const rollingBack = useAction("rollBackFlow");
  const live = info.published?.number;
  // A new version moves every row, so a click that was meant for one would hit another. Picking a row makes sure.
  const [seen, setSeen] = useState(live);
  const [rolledBackAs, setRolledBackAs] = useState<number>();
  const mayRollBack = can("publish") && info.changeable;
  const { all } = useRunCounts();
  const leftBehind = useLeftBehind();
  const exporting = useExport(id);
  const [{ viewed, compared }, setChoice] = useState<{ viewed: number; compared?: number }>({ viewed: DRAFT });
  const against = compared ?? (viewed === DRAFT ? (live ?? NOTHING) : viewed - 1);
  const [before, after] = [useDefinition(against), useDefinition(viewed)];
  const changes = useMemo(
    () => (after && before !== undefined ? diffFlows(before, after) : undefined),
    [before, after],
  );

  useEffect(() => {
    const version = viewed !== DRAFT && after ? { number: viewed, definition: after } : undefined;
    if (after) show({ version, changes: changes && before ? marksOf(changes) : undefined });
  }, [show, viewed, before, after, changes]);

  async function rollBack(number: number) {
    const answer = (await save()) && (await rollingBack.run({ id, number, from: seen }));
    if (!answer) return;
    setChoice({ viewed: DRAFT });
    setRolledBackAs(answer.version);
    toast.success(t("rolledBack", { from: number, number: answer.version }), {
      id: "rolled-back",
      description: leftBehind(answer),
    });
  }

  const nameOf = (number: number) =>
    number === DRAFT ? t("draft") : number === NOTHING ? t("nothing") : t("version", { number });
  const row = (number: number, note: string, children?: ReactNode) => (
    <li
      key={number}
      className={`flex items-center gap-1 pr-1.5 ${number === viewed ? "bg-accent-soft" : "hover:bg-canvas"}`}
    >
      <button
        type="button"
        aria-pressed={number === viewed}
        onClick={() => {
          setChoice({ viewed: number });
          setSeen(live);
        }}
        className="min-w-0 grow px-3 py-2 text-left -outline-offset-2"
      >
        <span className="flex items-center gap-2 font-medium text-sm">
          {nameOf(number)}
          {number === live && <Badge tone="success">{t("live")}</Badge>}
        </span>
        <span className="block truncate text-muted text-xs">{note}</span>
      </button>
      {children}
    </li>
  );
  return (
    <Panel title={t("title")} onClose={onClose}>
      <ProblemNote problem={problem} />
      <ul className="max-h-72 divide-y overflow-y-auto rounded-lg border">
        {row(DRAFT, `${format.when(info.savedAt)} · ${t("edited", { name: info.author.name })}`)}
        {data?.items.map(({ number, author, createdAt }) =>
          row(
            number,
            `${format.when(createdAt)} · ${t("by", { name: author.name })}`,
            <>
              {number !== live && mayRollBack && (
                <Button
                  size="sm"
                  icon={RotateCcw}
                  aria-label={t("rollBackTo", { number })}
                  disabled={rollingBack.pending || seen !== live || data.items[0]?.number !== live}
                  onClick={() => rollBack(number)}
                >
                  {t("rollBack")}
                </Button>
              )}
              <IconButton
                size="sm"
                icon={Download}
                label={t("export", { number })}
                onClick={() => exporting.start(number)}
              />
            </>,
          ),
        )}
      </ul>
      {mayRollBack && (data?.total ?? 0) > 1 && (
        <p className="-mt-3 text-muted text-xs empty:hidden">
          {seen !== live ? t("listMoved") : all && t("older.beforeRollback", { counted: all })}
        </p>
      )}
      {live && live === rolledBackAs && isUnpublished(info.published?.definition, info.definition) && (
        <Note tone="warning">{t("draftDiffers")}</Note>
      )}
      {exporting.dialog}
      <PanelSection title={t("changes")}>
        {live === undefined ? (
          <p className="text-muted text-sm">{t("none")}</p>
        ) : (
          <Field
            label={t("comparedWith")}
            className="grid grid-cols-[auto_1fr] items-center gap-3 [&>label]:font-normal [&>label]:text-muted"
          >
            <Select value={against} onValue={(value) => setChoice({ viewed, compared: Number(value) })}>
              <Options
                of={[DRAFT, ...(data?.items.map(({ number }) => number) ?? []), NOTHING].filter(
                  (number) => number !== viewed,
                )}
                label={nameOf}
              />
            </Select>
          </Field>
        )}
        {changes && <Changes changes={changes} />}
      </PanelSection>
    </Panel>
  );
}

/** Null for nothing, and undefined while it loads. */
function useDefinition(number: number) {
  const { id, flow } = useEditor();
  const { data } = useOperation("getFlowVersion", { id, number }, { enabled: number > NOTHING });
  return number === DRAFT ? flow : number === NOTHING ? null : data?.definition;
}
