import { WandSparkles } from "lucide-react";
import { useRef } from "react";
import type { OfferedVariable } from "#engine/flow/check-variables.ts";
import { Button, Menu, MenuItem } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const FORMATS = ["plain", "long_date", "money", "number"] as const;
type Format = (typeof FORMATS)[number];

/** A value alone, or with one of these formats. */
const SLOT = /\{\{\s*([^\s{}|]+)\s*(?:\|\s*(?:long_date|money|number)\b[^{}|]*)?\}\}/g;

/** How a template writes the value. With no format given, a date or an amount gets its own. */
export function slotFor(path: string, variables: OfferedVariable[], format?: Format): string {
  const offered = (wanted: string) => variables.find((one) => one.path === wanted);
  const type = offered(path)?.type;
  const filter = format ?? (type === "date" ? "long_date" : type === "money" ? "money" : "plain");
  if (filter === "plain") return `{{ ${path} }}`;
  const currency = filter === "money" && offered(`${path.split(".")[0]}.currency`);
  return `{{ ${path} | ${filter}${currency ? `: ${currency.path}` : ""} }}`;
}

interface Props {
  text: string;
  caret: number;
  variables: OfferedVariable[];
  onChange(text: string, caret: number): void;
}

/** Shown while the caret touches a value. */
export function FormatMenu({ text, caret, variables, onChange }: Props) {
  const t = useMessages();
  const picked = useRef<Format>(undefined);
  const slot = [...text.matchAll(SLOT)].find(({ 0: whole, index }) => index <= caret && caret <= index + whole.length);
  if (!slot) return null;
  const { 0: whole, 1: path = "", index } = slot;

  function closed(event: Event) {
    if (!picked.current) return;
    event.preventDefault();
    const before = text.slice(0, index) + slotFor(path, variables, picked.current);
    picked.current = undefined;
    onChange(before + text.slice(index + whole.length), before.length);
  }

  const trigger = (
    <Button size="sm" icon={WandSparkles}>
      {t("showAs")}
    </Button>
  );
  return (
    <Menu align="start" trigger={trigger} onCloseAutoFocus={closed}>
      {FORMATS.map((format) => (
        <MenuItem
          key={format}
          onSelect={() => {
            picked.current = format;
          }}
        >
          {t(`format.${format}`)}
        </MenuItem>
      ))}
    </Menu>
  );
}
