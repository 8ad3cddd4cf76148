import { useState } from "react";
import { withStep } from "#engine/flow/rename-values.ts";
import { withValue } from "#engine/flow/settings.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { variableName } from "#engine/steps/variables.ts";
import { clip } from "#platform/base/text.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Dialog, Field, Note, Options, ProblemNote, Select } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { addressFieldOf, fieldsAt, likelyPart, partsOf } from "./answer-parts.ts";
import { useStepForm } from "./context.ts";
import { useMessages } from "./request-messages.ts";

type AnswerProps = OutputOf<"testRequest"> & { asked?: string; onAgain(): void; onClose(): void };

/** A test's answer. Its values are only shown: the step gets the names and types. */
export function TestAnswer({ status, answer, problem, asked, onAgain, onClose }: AnswerProps) {
  const t = useMessages();
  const { edit } = useEditor();
  const phrase = usePhrase();
  const { step, settings, variables } = useStepForm();
  const asRows = stepKind(settings.kind)?.readsOutside === true;
  const [part, setPart] = useState(String(settings.resultField ?? likelyPart(answer, asRows)));
  const fields = problem ? [] : fieldsAt(answer, part, asRows);
  const pinned = asRows && settings.access !== "public";
  const named = String(settings.addressField ?? "email");
  const addressField = fields.some(({ path }) => path === named) ? named : addressFieldOf(fields, asked);

  /** A label is called `label`, and so is its file, unless the owner has named the answer. */
  function nameOfPart(): string | undefined {
    const name = variableName.safeParse(part.split(".").at(-1)).data;
    const isTaken = variables.some(({ path }) => path.split(".")[0] === name);
    return !asRows && settings.as === phrase("answer") && !isTaken ? name : undefined;
  }

  function use() {
    const as = nameOfPart();
    const changes = {
      ...(as && { as }),
      answerFields: Object.fromEntries(fields.map(({ path, type }) => [path, type])),
      resultField: part || undefined,
      ...(pinned && addressField && addressField !== named && { addressField }),
    };
    edit((flow) =>
      withStep(
        flow,
        step,
        Object.entries(changes).reduce((all, [key, value]) => withValue(all, [key], value), flow.steps[step]),
      ),
    );
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onAgain}>{t("again")}</Button>
      <Button autoFocus variant="primary" disabled={fields.length === 0} onClick={use}>
        {t("use")}
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title={t("answer", { status: String(status) })}
      description={t("onlyNames")}
      footer={footer}
      onOpenChange={onClose}
    >
      <div className="flex flex-col gap-4">
        <ProblemNote problem={problem} />
        {!problem && (
          <Field label={t("part")}>
            <Select value={part} onValue={setPart}>
              <Options of={[...new Set([...partsOf(answer), part])]} label={(one) => one || t("whole")} />
            </Select>
          </Field>
        )}
        {!problem && fields.length === 0 && <Note tone="warning" title={t("noFields")} />}
        {pinned && fields.length > 0 && !addressField && <Note tone="warning" title={t("nobody")} />}
        {fields.length > 0 && (
          <table className="w-full table-fixed text-left text-sm">
            <thead className="text-muted text-xs">
              <tr className="*:pb-1.5 *:font-medium">
                <th className="w-1/3">{t("field")}</th>
                <th className="w-24">{t("kind")}</th>
                <th>{t("example")}</th>
              </tr>
            </thead>
            <tbody>
              {fields.map(({ path, type, example }) => (
                <tr key={path} className="wrap-anywhere border-t align-baseline *:py-1.5 *:pr-3">
                  <td className="font-mono text-xs">{path}</td>
                  <td className="text-muted">{t(`type.${type}`)}</td>
                  <td>{type === "file" || typeof example === "object" ? "" : clip(String(example), 120)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
        {answer !== null && <Code title={t("whole")} text={clip(JSON.stringify(answer, null, 2), 20_000)} />}
      </div>
    </Dialog>
  );
}

export function Code({ title, text }: { title: string; text: string }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-1.5">
      <h3 className="font-medium text-sm">{title}</h3>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-lg border bg-canvas px-3 py-2 font-mono text-xs">
        {text}
      </pre>
    </section>
  );
}
