import type { FlowChange } from "#engine/flow/diff.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Badge, TextDiff } from "@/app/_ui/index.ts";
import { InWords, TemplateDiff } from "../../topics/template-text.tsx";
import type { Marks } from "../_canvas/diagram.ts";
import { KindIcon } from "../_canvas/kind-icon.tsx";
import { useMessages } from "./messages.ts";

const TONES = { added: "success", removed: "danger", changed: "warning" } as const;

export function marksOf(changes: FlowChange[]): Marks["changes"] {
  return new Map(
    changes.flatMap((change) =>
      change.type === "added" || change.type === "changed" ? [[change.step, change.type]] : [],
    ),
  );
}

/** The difference between two flows, step by step, in the words of their forms. */
export function Changes({ changes }: { changes: FlowChange[] }) {
  const t = useMessages();
  const phrase = usePhrase();
  if (changes.length === 0) return <p className="text-muted text-sm">{t("same")}</p>;
  return (
    <ul aria-label={t("changes")} className="flex flex-col divide-y rounded-lg border text-sm">
      {changes.map((change) =>
        "step" in change ? (
          <li key={`${change.type} ${change.step}`} className="flex flex-col gap-2 p-3">
            <div className="flex items-center gap-2">
              <KindIcon kind={change.kind} />
              <span className="min-w-0 grow truncate font-medium">{change.step}</span>
              <Badge tone={TONES[change.type]}>
                {t(change.was && change.settings.length === 0 ? "renamed" : change.type)}
              </Badge>
            </div>
            {change.was && <Setting label={t("stepName")} before={change.was} after={change.step} />}
            {change.type !== "changed" && <p className="wrap-anywhere text-muted">{phrase(change.summary)}</p>}
            {change.type !== "removed" &&
              [...change.settings.entries()].map(([position, { label, before, after, long, template }]) => (
                <Setting
                  key={position}
                  label={phrase(label)}
                  before={before ? phrase(before) : ""}
                  after={after ? phrase(after) : ""}
                  long={long}
                  template={template}
                  plain={change.type === "added"}
                />
              ))}
          </li>
        ) : (
          <li key={change.type} className="p-3">
            <Setting label={t(change.type)} before={change.before} after={change.after} />
          </li>
        ),
      )}
    </ul>
  );
}

function Setting({
  label,
  before,
  after,
  long,
  template,
  plain,
}: {
  label: string;
  before: string;
  after: string;
  long?: boolean;
  template?: boolean;
  plain?: boolean;
}) {
  const Diff = template ? TemplateDiff : TextDiff;
  return (
    <div className={`wrap-anywhere ${long ? "" : "flex flex-wrap items-baseline gap-x-2"}`}>
      <span className="text-muted text-xs">{label}</span>
      {plain && <p className="whitespace-pre-wrap">{template ? <InWords template={after} /> : after}</p>}
      {!plain && long && <Diff before={before} after={after} />}
      {!plain && !long && before && <Diff before={before} after="" />}
      {!plain && !long && after && <Diff before="" after={after} />}
    </div>
  );
}
