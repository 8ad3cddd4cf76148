import { Fragment, type ReactNode } from "react";
import type { Change, Effect } from "#engine/flow/effects.ts";
import { clip } from "#platform/base/text.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, TextDiff, type Tone } from "@/app/_ui/index.ts";
import { useMessages } from "./effect-messages.ts";

type FileNames = Record<string, string>;

const QUOTE = "rounded-md bg-canvas px-2.5 py-2 text-xs";

/** What happens to a mail, in one line. */
export function useEffectWords(fileNames: FileNames = {}) {
  const t = useMessages();
  const format = useFormat();
  return ({ kind, target = "", duration = 0, automatic, attachments = [], priority }: Effect) => {
    if (priority) return [...(target ? [t("effect.tag", { target })] : []), t("priority", { priority })].join(" · ");
    const named = target || (kind === "assign" ? t("everybody") : "");
    const plain =
      kind === "other" ? target : t(`effect.${kind}`, { target: named, duration: format.duration(duration) });
    const effect = automatic === undefined ? plain : t(automatic ? "automatic" : "approved", { effect: plain });
    const files = attachments.map((id) => fileNames[id] ?? t("file"));
    return files.length > 0 ? t("attached", { effect, files: format.list(files) }) : effect;
  };
}

/** What would happen differently, under a heading wherever that is behind a wait. */
export function Changes({ changes, fileNames }: { changes: Change[]; fileNames?: FileNames }) {
  const t = useMessages();
  const moments = Object.groupBy(changes, ({ when }) => when);
  return (
    <div className="wrap-anywhere flex flex-col gap-2.5 text-sm">
      {(["now", "time", "answer"] as const).map((when) => (
        <Fragment key={when}>
          {when !== "now" && moments[when] && <p className="-mb-1 text-muted text-xs">{t(`when.${when}`)}</p>}
          {moments[when]?.map((change) => (
            <OneChange key={JSON.stringify(change)} change={change} fileNames={fileNames} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}

function OneChange({ change: { before, after, values }, fileNames }: { change: Change; fileNames?: FileNames }) {
  const t = useMessages();
  const say = useEffectWords(fileNames);
  const [old, fresh] = [before && say(before), after && say(after)];
  const both = before && after;
  const reworded = both && before.text !== after.text;
  const text = (after ?? before)?.text;

  function remark() {
    if (!both) return undefined;
    if (reworded) return t("reworded");
    if (values) return t("values");
    const { kind } = after;
    if (before.rest !== after.rest)
      return t(`rest.${kind === "reply" || kind === "wait" || kind === "sorting" ? kind : "other"}`);
    return old === fresh && String(before.attachments) !== String(after.attachments) ? t("files") : undefined;
  }

  return (
    <div className="flex flex-col gap-1.5">
      {old === fresh ? (
        <p>{fresh}</p>
      ) : (
        <>
          {old && (
            <Line tone={both ? "neutral" : "danger"} mark={t(both ? "before" : "removed")}>
              <span className="text-muted">{old}</span>
            </Line>
          )}
          {fresh && (
            <Line tone={both ? "accent" : "success"} mark={t(both ? "after" : "added")}>
              {fresh}
            </Line>
          )}
        </>
      )}
      <p className="text-muted text-xs empty:hidden">{remark()}</p>
      {reworded ? (
        <TextDiff before={before.text ?? ""} after={after.text ?? ""} className={QUOTE} />
      ) : (
        text && <p className={`${QUOTE} whitespace-pre-wrap text-muted`}>{clip(text, 200)}</p>
      )}
    </div>
  );
}

function Line({ tone, mark, children }: { tone: Tone; mark: string; children: ReactNode }) {
  return (
    <p className="flex items-baseline gap-2">
      <Badge tone={tone} className="min-w-14 shrink-0 justify-center">
        {mark}
      </Badge>
      {children}
    </p>
  );
}
