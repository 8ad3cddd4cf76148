import { Workflow } from "lucide-react";
import { useState } from "react";
import { mergeFlows } from "#engine/flow/merge.ts";
import { splitOff } from "#engine/flow/split-off.ts";
import type { Problem } from "#platform/base/errors.ts";
import { problemOf, useAction } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Checkbox, Field, FormDialog, Input, toast, toggled } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { useMessages } from "./messages.ts";

/** Lies over the canvas while several steps are selected. */
export function SelectionBar() {
  const t = useMessages();
  const { selected } = useEditor();
  const [splitting, setSplitting] = useState(false);
  if (selected.length < 2) return null;
  return (
    <div className="absolute inset-x-0 top-14 mx-auto flex w-fit items-center gap-3 rounded-lg border bg-raised py-1 pr-1 pl-3 text-sm shadow-card md:top-3">
      <span role="status">{t("selected", { count: selected.length })}</span>
      <Button size="sm" icon={Workflow} onClick={() => setSplitting(true)}>
        {t("split")}
      </Button>
      {splitting && <SplitOffDialog onClose={() => setSplitting(false)} />}
    </div>
  );
}

/** The steps can be chosen here too, since a phone has no Shift key. */
export function SplitOffDialog({ onClose }: { onClose(): void }) {
  const t = useMessages();
  const phrase = usePhrase();
  const { id, flow, selected, select, putBack } = useEditor();
  const [chosen, choose] = useState(selected);
  const [refusal, setRefusal] = useState<Problem>();
  const creating = useAction("createCalledFlow", { inline: true });

  async function create(form: FormData) {
    const name = String(form.get("name")).trim();
    let split: ReturnType<typeof splitOff>;
    try {
      split = splitOff(flow, chosen, name, phrase);
    } catch (error) {
      return setRefusal(problemOf(error));
    }
    setRefusal(undefined);
    const copy = await creating.run({ id, definition: split.part });
    if (!copy) return;
    // Somebody else may have edited the draft meanwhile.
    putBack((draft) => mergeFlows(flow, split.calling(copy), draft, name).flow);
    select([split.callName]);
    toast(t("made", { name }));
    onClose();
  }

  return (
    <FormDialog
      onOpenChange={onClose}
      title={t("split")}
      description={t("splitAbout")}
      action={t("split")}
      disabled={chosen.length === 0}
      submission={{ pending: creating.pending, problem: refusal ?? creating.problem }}
      onSubmit={create}
      cancel
    >
      <Field label={t("name")}>
        <Input name="name" required pattern=".*\S.*" maxLength={200} autoComplete="off" />
      </Field>
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-medium text-sm">{t("chosen")}</legend>
        <div className="flex max-h-56 flex-col gap-2 overflow-y-auto rounded-lg border p-3">
          {Object.keys(flow.steps).map((step) => (
            <Checkbox
              key={step}
              label={step}
              checked={chosen.includes(step)}
              onChange={() => choose(toggled(chosen, step))}
            />
          ))}
        </div>
      </fieldset>
    </FormDialog>
  );
}
