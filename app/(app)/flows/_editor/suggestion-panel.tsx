import { useEffect, useMemo } from "react";
import { useViewer } from "@/app/_client/index.ts";
import { useFormat, useMessages } from "@/app/_i18n/index.ts";
import { Button, Note } from "@/app/_ui/index.ts";
import { diffFlows } from "@/lib/flow/diff.ts";
import { mergeFlows } from "@/lib/flow/merge.ts";
import { restoreSteps } from "../_graph/edits.ts";
import { Changes, marksOf } from "../_versions/changes.tsx";
import { type FlowInfo, useEditor } from "./editor-state.tsx";
import { messages } from "./messages.ts";
import { Panel } from "./panel.tsx";
import type { Said, ToolProps } from "./view.ts";

/** The unpublished steps that an assistant had a hand in, those where it had the last word, and those that are its alone. */
export function suggestionIn({ revision, definition, author, published, ...info }: FlowInfo) {
  const brandNew = revision === 1 && !published;
  const editors = brandNew
    ? Object.fromEntries(Object.keys(definition.steps).map((name) => [name, [author]]))
    : info.editors;
  const touched = Object.entries(editors).filter(([, all]) => all.some(({ kind }) => kind === "agent"));
  const assistants = touched.flatMap(([, all]) => all.filter(({ kind }) => kind === "agent"));
  return {
    steps: touched.map(([name]) => name),
    latest: touched.filter(([, all]) => all.at(-1)?.kind === "agent").map(([name]) => name),
    untouched: touched.filter(([, all]) => all.every(({ kind }) => kind === "agent")).map(([name]) => name),
    authors: [...new Set(assistants.map(({ name }) => name))],
  };
}

/** What the model has just changed (`said`), or else all that assistants have changed since the published version. */
export function SuggestionPanel({ said, show, onClose }: ToolProps & { said: Said | undefined }) {
  const t = useMessages(messages);
  const format = useFormat();
  const viewer = useViewer();
  const { info, editable, edit } = useEditor();
  const { untouched, steps, authors } = suggestionIn(info);
  const changes = useMemo(() => {
    if (said) return said.changes;
    const suggested = suggestionIn(info).steps;
    return diffFlows(info.published?.definition, info.definition).filter(
      (change) => !("step" in change) || suggested.includes(change.step),
    );
  }, [said, info]);
  useEffect(() => show({ changes: marksOf(changes) }), [show, changes]);

  function takeBack() {
    edit((flow) =>
      said
        ? mergeFlows(said.definition, said.before, flow, viewer.name).flow
        : restoreSteps(flow, untouched, info.published?.definition),
    );
    onClose();
  }

  const footer = editable && changes.length > 0 && (
    <>
      <Button disabled={!said && untouched.length === 0} onClick={takeBack}>
        {t("suggestion.reject")}
      </Button>
      <Button variant="primary" onClick={onClose}>
        {t("suggestion.keep")}
      </Button>
    </>
  );
  return (
    <Panel title={t("suggestion.title")} footer={footer} onClose={onClose}>
      <div className="flex flex-col gap-1.5">
        {said && <p className="wrap-anywhere">{said.explanation}</p>}
        <p className="text-muted text-sm">
          {changes.length > 0 && t("suggestion.by", { authors: said?.author.name ?? format.list(authors) })}
          {said && changes.length === 0 && t("suggestion.nothing")}
          {typeof said?.usage.cost === "number" && ` ${t("suggestion.cost", { cost: format.money(said.usage.cost) })}`}
        </p>
      </div>
      {!said && untouched.length < steps.length && <Note>{t("suggestion.alsoYours")}</Note>}
      <Changes changes={changes} />
    </Panel>
  );
}
