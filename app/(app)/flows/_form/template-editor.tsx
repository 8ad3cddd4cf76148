import { type ComponentProps, useLayoutEffect, useRef, useState } from "react";
import type { OfferedVariable } from "#engine/flow/check-variables.ts";
import { valuesPlacedIn } from "#engine/steps/template-values.ts";
import { cn, Textarea } from "@/app/_ui/index.ts";
import { FormatMenu, slotFor } from "./formats.tsx";
import { VariableMenu } from "./variables.tsx";

interface Props extends Pick<ComponentProps<"textarea">, "name" | "required" | "placeholder"> {
  label: string;
  text: string;
  variables: OfferedVariable[];
  /** One line, which is data for another system. */
  short?: boolean;
  onFocus?(): void;
  /** `typed` is false for a change that a menu made. */
  onChange(text: string, typed: boolean): void;
}

/** A text whose values are set off in colour, and picked from a list. */
export function TemplateEditor({ label, text, variables, short, onFocus, onChange, ...control }: Props) {
  const input = useRef<HTMLTextAreaElement>(null);
  const touched = useRef(false);
  const [caret, setCaret] = useState<{ at: number }>();
  const [cursor, setCursor] = useState(-1);

  useLayoutEffect(() => {
    if (!caret) return;
    input.current?.focus();
    input.current?.setSelectionRange(caret.at, caret.at);
  }, [caret]);

  function insert(variable: string) {
    const { selectionStart = text.length, selectionEnd = text.length } = (touched.current && input.current) || {};
    // Another system wants a value as it is.
    const before = text.slice(0, selectionStart) + slotFor(variable, variables, short ? "plain" : undefined);
    write(before + text.slice(selectionEnd), before.length);
  }

  function write(changed: string, at: number) {
    onChange(changed, false);
    setCaret({ at });
    setCursor(at);
  }

  return (
    <>
      <div className="relative rounded-md bg-surface">
        <Highlights text={text} variables={variables} className={short ? undefined : "min-h-28"} />
        <Textarea
          {...control}
          ref={input}
          value={text}
          className="absolute inset-0 h-full resize-none overflow-hidden bg-transparent disabled:bg-transparent"
          onFocus={() => {
            touched.current = true;
            onFocus?.();
          }}
          onSelect={({ currentTarget }) => setCursor(currentTarget.selectionStart)}
          onValue={(value) => onChange(short ? value.replaceAll("\n", "") : value, true)}
        />
      </div>
      <div className="flex flex-wrap gap-2">
        <VariableMenu label={label} variables={variables} onPick={insert} />
        {!short && <FormatMenu text={text} caret={cursor} variables={variables} onChange={write} />}
      </div>
    </>
  );
}

/** The same text, unseen behind the field. It gives the field its height, and its values their colour. */
function Highlights({ text, variables, className }: Pick<Props, "text" | "variables"> & { className?: string }) {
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
