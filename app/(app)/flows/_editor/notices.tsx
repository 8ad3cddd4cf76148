import { History, Sparkles } from "lucide-react";
import { NAME_AND_START } from "#engine/flow/flow.ts";
import type { Conflict } from "#engine/flow/merge.ts";
import { withValue } from "#engine/flow/settings.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Note, ProblemNote } from "@/app/_ui/index.ts";
import { removeSteps } from "../_graph/edits.ts";
import { stepNamed } from "../_graph/exits.ts";
import { OlderRuns } from "../_versions/older-runs.tsx";
import { useEditor } from "./editor-state.tsx";
import { GoneNote } from "./gone.tsx";
import { useMessages } from "./messages.ts";
import { suggestionIn } from "./suggestion-panel.tsx";
import type { Tool } from "./view.ts";

interface NoticesProps {
  /** The published version that the canvas shows in place of the draft. */
  version: number | undefined;
  reviewing: boolean;
  onOpen(tool: Tool | undefined): void;
}

/** What the person should know before going on, in a strip above the canvas. */
export function Notices({ version, reviewing, onOpen }: NoticesProps) {
  const t = useMessages();
  const format = useFormat();
  const { id, info, flow, gone, conflicts, saveProblem, save } = useEditor();
  const { latest, authors } = suggestionIn(info);
  const count = latest.filter((name) => name !== NAME_AND_START).length;
  const button = (label: string, onClick: () => void) => (
    <Button size="sm" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <div className="flex max-h-[30%] shrink-0 flex-col overflow-y-auto *:rounded-none *:border-b *:px-4 *:py-1.5">
      {gone && <GoneNote id={id} flow={flow} />}
      <ProblemNote problem={gone ? undefined : saveProblem} actions={button(t("retry"), save)}>
        {` ${t("keptHere")}`}
      </ProblemNote>
      {conflicts.map((conflict) => (
        <ConflictNote key={JSON.stringify(conflict)} conflict={conflict} />
      ))}
      <OlderRuns />
      {version !== undefined && (
        <Note
          tone="accent"
          icon={History}
          title={t("viewing", { number: version })}
          actions={button(t("toDraft"), () => onOpen(undefined))}
        />
      )}
      {version === undefined && latest.length > 0 && !reviewing && (
        <Note
          tone="agent"
          icon={Sparkles}
          title={t("suggestion.notice", { authors: format.list(authors), count })}
          actions={button(t("suggestion.review"), () => onOpen("suggestion"))}
        />
      )}
    </div>
  );
}

function ConflictNote({ conflict }: { conflict: Conflict }) {
  const t = useMessages();
  const { edit, settle, select } = useEditor();

  function choose(side: "mine" | "theirs") {
    settle(conflict);
    if (conflict.type === "step") {
      const { step, copy } = conflict;
      edit((flow) => {
        const mine = side === "mine" && stepNamed(flow, copy);
        return removeSteps(mine ? withValue(flow, ["steps", step], mine) : flow, [copy]);
      });
      select([step]);
    } else if (conflict.type !== "kept" && side === "mine")
      edit((flow) => ({ ...flow, [conflict.type]: conflict.value }));
  }

  const sides = conflict.type === "kept" ? (["theirs"] as const) : (["mine", "theirs"] as const);
  const actions = sides.map((side) => (
    <Button key={side} size="sm" onClick={() => choose(side)}>
      {t(conflict.type === "kept" ? "conflict.fine" : `conflict.${side}`)}
    </Button>
  ));
  return (
    <Note
      tone="warning"
      title={t(`conflict.${conflict.type}`, { step: "", copy: "", value: "", ...conflict })}
      actions={actions}
    />
  );
}
