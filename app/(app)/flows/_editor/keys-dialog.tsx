import { Dialog, Kbd } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const KEYS = [
  ["help.move", "← ↑ ↓ →"],
  ["help.open", "enter"],
  ["help.leave", "escape"],
  ["help.rename", "f2"],
  ["help.delete", "del"],
  ["help.copy", "mod+c"],
  ["help.paste", "mod+v"],
  ["undo", "mod+z"],
  ["redo", "mod+shift+z"],
  ["help.fold", "f"],
  ["help.zoom", "＋ − 0"],
  ["say.label", "/"],
  ["try", "t"],
  ["replay", "r"],
  ["versions", "v"],
  ["publish", "mod+enter"],
] as const;

export function KeysDialog(props: { open: boolean; onOpenChange(open: boolean): void }) {
  const t = useMessages();
  return (
    <Dialog {...props} size="sm" title={t("keys")} description={t("help.mouse")}>
      <dl className="text-sm">
        {KEYS.map(([label, keys]) => (
          <div key={label} className="flex items-center justify-between gap-4 py-1">
            <dt>{t(label)}</dt>
            <dd>
              <Kbd keys={keys} className="whitespace-nowrap" />
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
