import { ClipboardPaste, CornerDownRight, Unlink } from "lucide-react";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { type Choice, Picker } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { connect, type Fragment, newStep } from "../_graph/edits.ts";
import { type ExitRef, exitAt } from "../_graph/exits.ts";
import { useGallery } from "./gallery.ts";
import { iconOf } from "./kind-icon.tsx";
import { useMessages } from "./messages.ts";

/** What a plus button offers: a new step, the copied ones, or another place for the connection to lead. */
export function Palette({ at, onAdded, onClose }: { at: ExitRef; onAdded(step: string): void; onClose(): void }) {
  const t = useMessages();
  const phrase = usePhrase();
  const format = useFormat();
  const { flow, copied, insert, edit } = useEditor();
  const current = exitAt(flow, at)?.next;
  const leadTo = (target: string | undefined) => () => edit((draft) => connect(draft, at, target));
  const adding = (steps: Fragment) => () => {
    const [first] = insert(at, steps);
    if (first) onAdded(first);
  };

  const choices: Choice[] = STEP_KINDS.map((kind) => ({
    label: phrase(kind.title),
    hint: kind.description && phrase(kind.description),
    icon: iconOf(kind.kind),
    run: adding(newStep(kind, phrase)),
  }));
  const gallery = useGallery();
  for (const { steps, ...branch } of gallery) choices.push({ ...branch, run: adding(steps) });
  if (copied) {
    const label = t("palette.paste", { steps: format.list(Object.keys(copied.steps)) });
    choices.unshift({ label, icon: ClipboardPaste, run: adding(copied) });
  }
  if (current !== undefined) choices.push({ label: t("disconnect"), icon: Unlink, run: leadTo(undefined) });
  for (const step of Object.keys(flow.steps))
    if (step !== at.step && step !== current)
      choices.push({ label: t("palette.goTo", { step }), icon: CornerDownRight, run: leadTo(step) });
  return <Picker title={t("palette.title")} choices={choices} onClose={onClose} />;
}
