import { useLayoutEffect, useRef, useState } from "react";
import { valuesPlacedIn } from "#engine/steps/template-values.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { cn, Textarea } from "@/app/_ui/index.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { FormatMenu, slotFor } from "./formats.tsx";
import { Preview } from "./preview.tsx";
import { VariableMenu } from "./variables.tsx";

/** A text whose values are picked from a list, and which shows how it reads on a real mail. */
export function TemplateInput({ field, path, value, onChange }: ControlProps) {
  const phrase = usePhrase();
  const input = useRef<HTMLTextAreaElement>(null);
  const [touched, setTouched] = useState(false);
  const [caret, setCaret] = useState<{ at: number }>();
  const [cursor, setCursor] = useState(-1);
  const { variables } = useStepForm();
  const text = String(value ?? "");
  const long = field.widget === "template";

  useLayoutEffect(() => {
    if (!caret) return;
    input.current?.focus();
    input.current?.setSelectionRange(caret.at, caret.at);
  }, [caret]);

  function insert(variable: string) {
    const { selectionStart = text.length, selectionEnd = text.length } = (touched && input.current) || {};
    // A short one is data for another system, which wants a value as it is.
    const before = text.slice(0, selectionStart) + slotFor(variable, variables, long ? undefined : "plain");
    write(before + text.slice(selectionEnd), before.length);
  }

  function write(changed: string, at: number) {
    onChange(changed);
    setCaret({ at });
    setCursor(at);
  }

  return (
    <>
      <div className="relative rounded-md bg-surface">
        <Highlights text={text} className={long ? "min-h-28" : undefined} />
        <Textarea
          ref={input}
          value={text}
          placeholder={field.placeholder}
          className="absolute inset-0 h-full resize-none overflow-hidden bg-transparent disabled:bg-transparent"
          onFocus={() => setTouched(true)}
          onSelect={({ currentTarget }) => setCursor(currentTarget.selectionStart)}
          onValue={(value) =>
            onChange((long ? value : value.replaceAll("\n", "")) || (field.required ? "" : undefined), path)
          }
        />
      </div>
      <div className="flex flex-wrap gap-2">
        <VariableMenu label={phrase(field.label)} onPick={insert} />
        {long && <FormatMenu text={text} caret={cursor} onChange={write} />}
      </div>
      {long && text.trim() && (touched || path.length === 1) && <Preview template={text} />}
    </>
  );
}

/** The same text, unseen behind the field. It gives the field its height, and its values their colour. */
function Highlights({ text, className }: { text: string; className?: string }) {
  const { variables } = useStepForm();
  const unknown = (valuesPlacedIn(text) ?? []).filter(
    ({ path }) => !variables.some((one) => `${path.join(".")}.`.startsWith(`${one.path}.`)),
  );
  const parts = `${text} `.split(/(\{\{[^{}]*\}\})/);
  const known = (position: number) => {
    const [start, end] = [parts.slice(0, position).join("").length, parts.slice(0, position + 1).join("").length];
    return !unknown.some(({ at }) => at >= start && at < end);
  };
  return (
    <div
      aria-hidden
      className={cn(
        "wrap-break-word invisible whitespace-pre-wrap border px-2.5 py-1.5 text-base pointer-coarse:text-lg",
        className,
      )}
    >
      {[...parts.entries()].map(([position, part]) =>
        position % 2 === 0 ? (
          part
        ) : (
          <span
            key={position}
            className={cn("visible rounded-sm text-transparent", known(position) ? "bg-accent/15" : "bg-danger/20")}
          >
            {part}
          </span>
        ),
      )}
    </div>
  );
}
