import { Send } from "lucide-react";
import { useState } from "react";
import type { FlowStep } from "#engine/flow/flow.ts";
import { asRecord } from "#engine/flow/settings.ts";
import { numberFrom } from "#engine/steps/compare.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { clip } from "#platform/base/text.ts";
import { type OutputOf, useAction, useOperation, useSettled } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Checkbox, Field, FormDialog, Input, Note, ProblemNote } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { stepNamed } from "../_graph/exits.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./request-messages.ts";
import { Code, TestAnswer } from "./test-answer.tsx";
import { useVariableName } from "./variables.tsx";

/** The fields of a server's answer are learned from a real one. */
export function RequestTest({ field, value }: ControlProps) {
  const t = useMessages();
  const phrase = usePhrase();
  const [open, setOpen] = useState(false);
  const paths = Object.keys(asRecord(value));
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium text-sm">{phrase(field.label)}</legend>
      <p className="wrap-anywhere -mt-1 text-muted text-xs">
        {paths.length > 0 ? t("known", { count: paths.length, names: clip(paths.join(", "), 160) }) : t("untested")}
      </p>
      <Button size="sm" icon={Send} className="self-start" onClick={() => setOpen(true)}>
        {t("test")}
      </Button>
      {open && <TestDialog onClose={() => setOpen(false)} />}
    </fieldset>
  );
}

function TestDialog({ onClose }: { onClose(): void }) {
  const t = useMessages();
  const nameOf = useVariableName();
  const { id, flow } = useEditor();
  const { step: name, variables } = useStepForm();
  const step = stepNamed(flow, name) ?? { kind: "" };
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [confirmed, confirm] = useState(false);
  const [result, setResult] = useState<OutputOf<"testRequest">>();
  const test = useAction("testRequest", { inline: true, refresh: false });

  const paths = pathsUsedBy(step);
  const typedAs = (path: string, text: string) => {
    const type = variables.find((one) => one.path === path)?.type;
    return type === "number"
      ? (numberFrom(text) ?? text)
      : type === "boolean"
        ? /^(?:true|yes|ano)$/i.test(text)
        : text;
  };
  const valuesOf = (texts: typeof typed) =>
    Object.fromEntries(paths.map((path) => [path, typedAs(path, texts[path] ?? "")]));
  const settled = useSettled(typed);
  const preview = useOperation("previewRequest", { id, step, values: valuesOf(settled) });
  // Only what is on the screen can be sent.
  const request = settled === typed ? preview.data : undefined;
  const host = URL.parse(request?.url ?? "")?.host ?? "";

  async function send() {
    if (!request || (request.changes && !confirmed)) return;
    confirm(false);
    setResult(await test.run({ id, step, values: valuesOf(typed), confirmed }));
  }

  if (result)
    return (
      <TestAnswer {...result} asked={typed["sender.address"]} onAgain={() => setResult(undefined)} onClose={onClose} />
    );
  return (
    <FormDialog
      cancel
      title={t("test")}
      description={paths.length > 0 && t("valuesHint")}
      action={t("send")}
      disabled={!request || (request.changes && !confirmed)}
      submission={test}
      onOpenChange={onClose}
      onSubmit={send}
    >
      {paths.map((path) => (
        <Field key={path} label={nameOf({ path })}>
          <Input
            autoComplete="off"
            value={typed[path] ?? ""}
            onValue={(text) => {
              setTyped({ ...typed, [path]: text });
              confirm(false);
            }}
          />
        </Field>
      ))}
      {preview.problem?.code !== "missing-value" && <ProblemNote problem={preview.problem} />}
      {request && <Code title={t("request")} text={`${request.method} ${request.url}${laidOut(request.body)}`} />}
      {request?.changes && (
        <>
          <Note tone="warning" title={t("real")}>
            {t("realHint", { host })}
          </Note>
          <Checkbox label={t("confirm", { host })} checked={confirmed} onChange={() => confirm(!confirmed)} />
        </>
      )}
    </FormDialog>
  );
}

const laidOut = (body: string | undefined) => (body ? `\n\n${JSON.stringify(JSON.parse(body), null, 2)}` : "");

/** None while the step's settings are wrong, which the preview then says. */
function pathsUsedBy({ kind: name, ...given }: FlowStep): string[] {
  const kind = stepKind(name);
  const settings = kind?.settings.safeParse(given).data;
  const paths = ((settings && kind?.uses?.(settings)) || []).map((path) => path.join("."));
  return [...new Set(paths)].filter((path) => !path.startsWith("mailbox."));
}
