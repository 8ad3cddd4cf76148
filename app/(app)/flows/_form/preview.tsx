import { useState } from "react";
import { useOperation, useSettled } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";

/** A template as a customer would read it. */
export function Preview({ template }: { template: string }) {
  const t = useMessages();
  const say = useProblem();
  const { id, flow, editable } = useEditor();
  const { step } = useStepForm();
  const [chosen, choose] = useState<string>();
  const mails = useOperation("listTrialMails", { id }, { enabled: editable }).data?.items;
  const messageId = chosen ?? mails?.[0]?.id;
  const input = { id, step, messageId, template: useSettled(template), definition: useSettled(flow) };
  const { data, problem } = useOperation("previewTemplate", input, {
    enabled: messageId !== undefined,
    keepPrevious: true,
  });
  if (!mails) return null;
  if (mails.length === 0) return <p className="text-muted text-xs">{t("noMail")}</p>;
  const fault = problem ?? data?.problem;
  return (
    <section aria-label={t("preview")} className="overflow-hidden rounded-lg border bg-canvas">
      <div className="flex items-center gap-2 border-b pr-1 pl-3 text-xs">
        <span className="font-medium">{t("preview")}</span>
        <select
          aria-label={t("previewOn")}
          value={messageId}
          onChange={({ target }) => choose(target.value)}
          className="h-8 min-w-0 grow truncate bg-canvas text-muted -outline-offset-2"
        >
          {mails.map((mail) => (
            <option key={mail.id} value={mail.id}>
              {mail.subject || t("noSubject")} · {mail.from}
            </option>
          ))}
        </select>
      </div>
      <p className={`wrap-anywhere min-h-10 whitespace-pre-wrap px-3 py-2.5 text-sm ${fault ? "text-warning" : ""}`}>
        {fault ? say(fault).message : data?.text}
      </p>
    </section>
  );
}
