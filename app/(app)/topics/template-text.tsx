import { valueName } from "#engine/steps/order-fields.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { cn, TextDiff } from "@/app/_ui/index.ts";
import { useMessages } from "../flows/_form/messages.ts";
import { useVariableName } from "../flows/_form/variables.tsx";
import { type Meaning, partsOf, TEMPLATE_WORDS } from "./template-parts.ts";

/** A template, with its values named as the editor's menu names them, and set off from the fixed text. */
export function TemplateText({ template, className }: { template: string; className?: string }) {
  return (
    <p className={cn("wrap-anywhere whitespace-pre-wrap rounded-lg border bg-canvas px-3.5 py-3 text-sm", className)}>
      <InWords template={template} />
    </p>
  );
}

export function TemplateDiff(props: { before: string; after: string; className?: string }) {
  return <TextDiff {...props} words={TEMPLATE_WORDS} show={(part) => <InWords template={part} />} />;
}

export function InWords({ template }: { template: string }) {
  const t = useMessages();
  const phrase = usePhrase();
  const variableName = useVariableName();

  function nameOf(path: string) {
    const ofOrder = valueName(path);
    return ofOrder.en === path ? variableName({ path }) : phrase(ofOrder);
  }

  function worded(meaning: Meaning): string {
    if (meaning.is === "code") return meaning.code;
    if (meaning.is === "if") return t("tag.if", { name: nameOf(meaning.path) });
    if (meaning.is !== "value") return t(`tag.${meaning.is}`);
    const { path, format, filters } = meaning;
    return [nameOf(path), format ? `(${t(`format.${format}`).toLowerCase()})` : (filters ?? [])].flat().join(" ");
  }

  return [...partsOf(template).entries()].map(([position, { text, meaning }]) =>
    meaning ? (
      <span
        key={position}
        title={text}
        className={cn(
          "box-decoration-clone rounded px-1 py-px font-medium",
          text.startsWith("{%") ? "bg-sunken text-muted" : "bg-accent-soft text-accent",
          // In a comparison it takes the colour of what was added or removed.
          "[:is(ins,del)_&]:bg-current/10 [:is(ins,del)_&]:text-inherit",
        )}
      >
        {worded(meaning)}
      </span>
    ) : (
      text
    ),
  );
}
