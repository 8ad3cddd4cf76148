import { ReactFlowProvider } from "@xyflow/react";
import { useRouter, useSearchParams } from "next/navigation";
import { type KeyboardEvent, useMemo, useState } from "react";
import { useHotkeys, useHydrated, useOperation } from "@/app/_client/index.ts";
import { useTitle } from "@/app/_ui/index.ts";
import { SelectionBar } from "../_calls/split-off.tsx";
import { Canvas } from "../_canvas/canvas.tsx";
import { stepNamed } from "../_graph/exits.ts";
import { ReplayPanel } from "../_replay/replay-panel.tsx";
import { RunPanel } from "../_trial/run-panel.tsx";
import { TryPanel } from "../_trial/try-panel.tsx";
import { PublishDialog } from "../_versions/publish-dialog.tsx";
import { VersionsPanel } from "../_versions/versions-panel.tsx";
import { useEditorTools } from "./assistant.ts";
import { useEditor } from "./editor-state.tsx";
import { Notices } from "./notices.tsx";
import { ProblemMenu } from "./problem-menu.tsx";
import { SayBar } from "./say-bar.tsx";
import { StepPanel } from "./step-panel.tsx";
import { SuggestionPanel } from "./suggestion-panel.tsx";
import { Toolbar } from "./toolbar.tsx";
import { trafficOf } from "./traffic.ts";
import type { Overlay, Said, Tool } from "./view.ts";

/** The canvas with one panel beside it. A step's form covers the open tool, which is still there once it closes. */
export function Workspace() {
  const { id, info, flow, selected, select, editable, undo, redo, save } = useEditor();

  const router = useRouter();
  const query = useSearchParams();
  const runId = query.get("run");
  const [chosenTool, setTool] = useState<Tool>();
  const tool = runId ? "run" : chosenTool;
  const [overlay, show] = useState<Overlay>();
  const [said, setSaid] = useState<Said>();
  const [mailToTry, setMailToTry] = useState<string>();
  const [publishing, setPublishing] = useState(editable && query.has("publish"));
  // Counts the cards opened. As the form's key it starts afresh for each, and lives through a renaming.
  const [opened, setOpened] = useState(0);
  useTitle(flow.name);
  useEditorTools();
  // The canvas is laid out for the room that it has, which only a browser can measure.
  const hydrated = useHydrated();

  const counts = useOperation("flowTraffic", { id }, { refetchInterval: 30_000 }).data;
  const traffic = useMemo(() => counts && trafficOf(counts, info.published?.definition), [counts, info.published]);
  const marks = useMemo(() => ({ ...overlay, traffic: overlay?.path ? undefined : traffic }), [overlay, traffic]);
  const [name = ""] = selected;
  const step = selected.length === 1 && !overlay?.version ? stepNamed(flow, name) : undefined;

  function open(next: Tool | undefined, messageId?: string) {
    if (runId) router.replace(`/flows/${id}`);
    if (next !== tool) show(undefined);
    setTool(next);
    setMailToTry(messageId);
    select([]);
  }

  function close() {
    if (selected.length > 0 && !overlay?.version) select([]);
    else open(undefined);
    document.querySelector<HTMLElement>("[data-canvas]")?.focus();
  }

  const editing = editable && !overlay?.version;
  useHotkeys(
    {
      escape: close,
      "mod+z": editing && undo,
      "mod+shift+z": editing && redo,
      "mod+y": editing && redo,
      "mod+s": () => void save(),
    },
    { repeat: ["mod+z", "mod+shift+z", "mod+y"] },
  );

  const tools = { show, onClose: () => open(undefined) };
  return (
    <div className="flex h-full flex-col" onKeyDownCapture={leaveUndoToField}>
      <Toolbar
        tool={step ? undefined : tool}
        editing={editing}
        onTool={(next) => open(next === tool && !step ? undefined : next)}
        onPublish={() => setPublishing(true)}
      />
      <Notices
        version={overlay?.version?.number}
        reviewing={tool === "suggestion"}
        onOpen={(next) => {
          setSaid(undefined);
          open(next);
        }}
      />
      <div className="flex min-h-0 grow max-md:flex-col">
        <div className="relative min-h-0 min-w-0 grow">
          <ReactFlowProvider>
            {hydrated && (
              <Canvas
                other={overlay?.version?.definition}
                marks={marks}
                onOpen={(one) => {
                  select([one]);
                  setOpened(opened + 1);
                }}
              />
            )}
          </ReactFlowProvider>
          {!overlay?.version && <ProblemMenu />}
          {editing && <SelectionBar />}
          {editing && (
            <SayBar
              crowded={Boolean(step || tool)}
              onSaid={(answer) => {
                setSaid(answer);
                open("suggestion");
              }}
            />
          )}
        </div>
        {step && <StepPanel key={opened} name={name} step={step} onClose={close} />}
        <div className={step ? "hidden" : "contents"}>
          {tool === "try" && <TryPanel key={mailToTry} messageId={mailToTry} {...tools} />}
          {runId && hydrated && (
            <RunPanel key={runId} runId={runId} onTry={(messageId) => open("try", messageId)} {...tools} />
          )}
          {tool === "replay" && <ReplayPanel onTry={(messageId) => open("try", messageId)} {...tools} />}
          {tool === "versions" && <VersionsPanel {...tools} />}
          {tool === "suggestion" && <SuggestionPanel said={said} {...tools} />}
        </div>
      </div>
      {publishing && <PublishDialog onClose={() => setPublishing(false)} />}
    </div>
  );
}

/** Text that is not part of the flow, or not yet, has the browser's own undo. */
function leaveUndoToField(event: KeyboardEvent) {
  const { target, key, ctrlKey, metaKey } = event;
  if (!(target instanceof Element) || !(ctrlKey || metaKey) || !/^[zy]$/i.test(key)) return;
  if (target.matches("[data-pending], :is(input, textarea):not([data-step-form] *)")) event.stopPropagation();
}
