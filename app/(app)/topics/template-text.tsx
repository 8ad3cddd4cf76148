import { cn } from "@/app/_ui/index.ts";

/** A template, with its variables set off from the fixed text. */
export function TemplateText({ template, className }: { template: string; className?: string }) {
  return (
    <p className={cn("wrap-anywhere whitespace-pre-wrap rounded-lg border bg-canvas px-3.5 py-3 text-sm", className)}>
      {[...template.split(/\{\{(.*?)\}\}/s).entries()].map(([position, part]) =>
        position % 2 === 0 ? (
          part
        ) : (
          <span
            key={position}
            title={part.trim()}
            className="rounded bg-accent-soft px-1 py-px font-medium text-accent"
          >
            {part.replace(/\|.*/s, "").trim()}
          </span>
        ),
      )}
    </p>
  );
}
