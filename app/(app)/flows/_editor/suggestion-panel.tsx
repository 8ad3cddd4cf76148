import { useEffect, useMemo } from "react";
import { diffFlows, type FlowChange } from "#engine/flow/diff.ts";
import { NAME_AND_START, stepOf } from "#engine/flow/flow.ts";
import { mergeFlows } from "#engine/flow/merge.ts";
import { same } from "#platform/base/json.ts";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Note } from "@/app/_ui/index.ts";
import { restoreSteps } from "../_graph/edits.ts";
import { Changes, marksOf } from "../_versions/changes.tsx";
import { type FlowInfo, useEditor } from "./editor-state.tsx";
import { useMessages } from "./messages.ts";
import { Panel } from "./panel.tsx";
import type { Said, ToolProps } from "./view.ts";

const stepOfChange = (change: FlowChange) => ("step" in change ? (change.call ?? change.step) : NAME_AND_START);
const isSuggesting = ({ kind, kept }: FlowInfo["editors"][string][number]) => kind === "assistant" && !kept;

/** The steps with an assistant's change that nobody has kept yet, those where it had the last word, and those that are its alone. */
export function suggestionIn({ editors, published }: FlowInfo) {
  const touched = Object.entries(editors).filter(([, all]) => all.some(isSuggesting));
  const assistants = touched.flatMap(([, all]) => all.filter(isSuggesting));
  const alone = touched.filter(([, all]) => all.every(isSuggesting)).map(([name]) => name);
  return {
    steps: touched.map(([name]) => name),
    latest: touched.filter(([, all]) => all.slice(-1).some(isSuggesting)).map(([name]) => name),
    // Before the first version there is no name or start to go back to.
    untouched: alone.filter((name) => published || name !== NAME_AND_START),
    shared: alone.length < touched.length,
    authors: [...new Set(assistants.map(({ name }) => name))],
  };
}

/** What the model has just changed (`said`), or else all that assistants have changed since the published version. */
export function SuggestionPanel({ said, show, onClose }: ToolProps & { said: Said | undefined }) {
  const t = useMessages();
  const format = useFormat();
  const viewer = useViewer();
  const { id, info, editable, putBack, save } = useEditor();
  const keeping = useAction("keepFlowSuggestions");
  const { untouched, shared, authors } = suggestionIn(info);
  const changes = useMemo(() => {
    if (said) return said.changes;
    const suggested = suggestionIn(info).steps;
    const before = info.published?.definition ?? { ...info.definition, name: "", start: "", steps: {} };
    return diffFlows(before, info.definition).filter((change) => suggested.includes(stepOfChange(change)));
  }, [said, info]);
  useEffect(() => show({ changes: marksOf(changes) }), [show, changes]);

  function takeBack() {
    putBack((flow) =>
      said
        ? mergeFlows(said.definition, said.before, flow, viewer.name).flow
        : restoreSteps(flow, untouched, info.published?.definition),
    );
    onClose();
  }

  async function keep() {
    const stored = await save();
    // A renaming also touches the steps that lead there, which the list leaves out.
    const saidOf = (name: string) => !said || !same(stepOf(said.before, name), stepOf(said.definition, name));
    const steps = [...new Set([...changes.map(stepOfChange), ...suggestionIn(info).steps.filter(saidOf)])];
    if (stored && (await keeping.run({ id, revision: stored.revision, steps }))) onClose();
  }

  const footer = editable && changes.length > 0 && (
    <>
      <Button disabled={!said && untouched.length === 0} onClick={takeBack}>
        {t("takeBack")}
      </Button>
      <Button variant="primary" pending={keeping.pending} onClick={keep}>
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
      {!said && shared && <Note>{t("suggestion.alsoYours")}</Note>}
      <Changes changes={changes} />
    </Panel>
  );
}
