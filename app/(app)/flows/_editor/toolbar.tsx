import {
  ArrowLeft,
  Download,
  Ellipsis,
  Eraser,
  FastForward,
  History,
  Keyboard,
  Play,
  Redo2,
  Undo2,
  Upload,
} from "lucide-react";
import { useState } from "react";
import { same } from "#platform/base/json.ts";
import { toBase64, useAction, useCommands, useViewer } from "@/app/_client/index.ts";
import {
  Badge,
  Button,
  cn,
  IconButton,
  LinkButton,
  Menu,
  MenuItem,
  MenuSeparator,
  pickFile,
  toast,
} from "@/app/_ui/index.ts";
import { useExport } from "../_files/export.tsx";
import { useImportNotes } from "../_files/import-notes.ts";
import { NameInput } from "../_form/name-input.tsx";
import { useEditor } from "./editor-state.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { useMessages } from "./messages.ts";
import type { Tool } from "./view.ts";

interface ToolbarProps {
  tool: Tool | undefined;
  editing: boolean;
  onTool(tool: Tool): void;
  onPublish(): void;
}

const TOOLS = [
  { name: "try", icon: Play, shortcut: "t" },
  { name: "replay", icon: FastForward, shortcut: "r" },
  { name: "versions", icon: History, shortcut: "v" },
] as const;

export function Toolbar({ tool, editing, onTool, onPublish }: ToolbarProps) {
  const t = useMessages();
  const { can } = useViewer();
  const { info, flow, editable, unsaved, saveProblem, gone, edit, undo, redo, canUndo, canRedo } = useEditor();
  const changed = gone || !same(flow, info.published?.definition);
  const mayPublish = can("publish") && info.changeable && !gone;
  const number = info.published?.number;
  const tools = TOOLS.filter(({ name }) => editable || name === "versions");
  useCommands([
    ...tools.map((one) => ({ ...one, label: t(one.name), run: () => onTool(one.name) })),
    ...(mayPublish ? [{ label: t("publish"), icon: Upload, shortcut: "mod+enter", run: onPublish }] : []),
  ]);
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-1 gap-y-1 border-b px-2 py-2">
      <div className="flex min-w-0 grow basis-72 items-center gap-1 max-md:basis-full">
        <LinkButton
          href="/flows"
          variant="ghost"
          icon={ArrowLeft}
          aria-label={t("back")}
          className="aspect-square px-0"
        />
        <h1 className="sr-only">{flow.name}</h1>
        <NameInput
          aria-label={t("flowName")}
          name={flow.name}
          maxLength={200}
          readOnly={!editing}
          className="field-sizing-content w-auto min-w-16 truncate border-transparent px-1.5 font-semibold hover:border-line-strong focus:border-accent"
          onRename={(name) => edit((draft) => ({ ...draft, name }))}
        />
        {changed || number === undefined ? (
          <Badge tone="warning">{t("draft")}</Badge>
        ) : (
          <Badge tone="success">{t(info.mailboxes.length > 0 ? "live" : "published", { number })}</Badge>
        )}
        {can("design") && !editable && <Badge>{t("borrowed")}</Badge>}
        {editable && (
          <span
            data-save-state
            className={cn(
              "mx-1.5 whitespace-nowrap text-xs max-md:ml-auto",
              saveProblem || gone ? "text-danger" : "text-muted",
            )}
          >
            {t(saveProblem || gone ? "notSaved" : unsaved ? "saving" : "saved")}
          </span>
        )}
      </div>
      {editable && (
        <div className="flex md:mr-1 md:border-r md:pr-2">
          <IconButton icon={Undo2} label={t("undo")} disabled={!editing || !canUndo} onClick={undo} />
          <IconButton icon={Redo2} label={t("redo")} disabled={!editing || !canRedo} onClick={redo} />
        </div>
      )}
      <div className="flex grow items-center justify-end md:grow-0 md:gap-1">
        {tools.map(({ name, icon }) => (
          <Button
            key={name}
            variant="ghost"
            icon={icon}
            aria-pressed={tool === name}
            className="aria-pressed:bg-ink/8 aria-pressed:text-ink max-sm:min-w-10 max-sm:flex-col max-sm:gap-0.5 max-sm:px-1"
            onClick={() => onTool(name)}
          >
            <span className="max-sm:text-[11px] max-sm:leading-3">{t(name)}</span>
          </Button>
        ))}
        <FlowMenu changed={changed} />
        {mayPublish && (
          <Button variant={changed ? "primary" : "secondary"} className="ml-1" onClick={onPublish}>
            {t("publish")}
          </Button>
        )}
      </div>
    </header>
  );
}

function FlowMenu({ changed }: { changed: boolean }) {
  const t = useMessages();
  const { id, info, editable, save, undo, changeOnServer } = useEditor();
  const importing = useAction("importFlow");
  const discarding = useAction("discardFlowDraft");
  const exporting = useExport(id);
  const showNotes = useImportNotes();
  const [showingKeys, showKeys] = useState(false);
  useCommands([{ label: t("keys"), icon: Keyboard, run: () => showKeys(true) }]);
  const action = { label: t("undo"), onClick: undo };

  async function replaceFrom(file: File) {
    const imported = await changeOnServer(async () => importing.run({ id, file: await toBase64(file) }));
    if (!imported) return;
    toast(t("imported"), { action });
    showNotes(imported);
  }

  async function discard() {
    if (await changeOnServer(({ revision }) => discarding.run({ id, revision }))) toast(t("discarded"), { action });
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("more")} />}>
        <MenuItem icon={Download} onSelect={async () => (await save()) && exporting.start()}>
          {t("export")}
        </MenuItem>
        {editable && (
          <MenuItem icon={Upload} onSelect={() => pickFile(replaceFrom)}>
            {t("import")}
          </MenuItem>
        )}
        {editable && info.published && (
          <MenuItem icon={Eraser} disabled={!changed} onSelect={discard}>
            {t("discard")}
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem icon={Keyboard} onSelect={() => showKeys(true)}>
          {t("keys")}
        </MenuItem>
      </Menu>
      {exporting.dialog}
      <KeysDialog open={showingKeys} onOpenChange={showKeys} />
    </>
  );
}
