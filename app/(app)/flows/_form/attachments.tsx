import { Paperclip } from "lucide-react";
import { useState } from "react";
import { nameOfMissing } from "#engine/flow/attachments.ts";
import { asList, withValue } from "#engine/flow/settings.ts";
import { valueAt } from "#platform/base/json.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, pickFile } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { stepNamed } from "../_graph/exits.ts";
import { Chip } from "./chip.tsx";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";

export function Attachments({ path, value, onChange }: ControlProps) {
  const t = useMessages();
  const format = useFormat();
  const { edit, save } = useEditor();
  const { step, resources } = useStepForm();
  const upload = useAction("uploadFlowFile", { refresh: false });
  const [uploaded, setUploaded] = useState<OutputOf<"uploadFlowFile">[]>([]);
  const ids = asList(value).map(String);

  async function attach(file: File) {
    const stored = await upload.run({ name: file.name, type: file.type }, { upload: file });
    if (!stored) return;
    setUploaded((before) => [...before, stored]);
    // The step may have changed during the upload, so this starts from the flow as it is by now.
    const place = ["steps", step, ...path];
    edit((flow) =>
      stepNamed(flow, step) ? withValue(flow, place, [...asList(valueAt(flow, place)), stored.id]) : flow,
    );
    void save();
  }

  return (
    <>
      <ul className="flex flex-wrap gap-1 empty:hidden">
        {ids.map((id) => {
          const file = [...uploaded, ...(resources?.files ?? [])].find((one) => one.id === id);
          return (
            <Chip
              key={id}
              name={file?.name ?? nameOfMissing(id)}
              note={file ? format.bytes(file.size) : t("unknownFile")}
              onRemove={() => onChange(ids.filter((other) => other !== id))}
            />
          );
        })}
      </ul>
      <Button
        size="sm"
        icon={Paperclip}
        pending={upload.pending}
        className="self-start"
        onClick={() => pickFile(attach)}
      >
        {t("attach")}
      </Button>
    </>
  );
}
