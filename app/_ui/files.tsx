"use client";

import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { messagesHook } from "../_i18n/index.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

export const ENCODINGS = ["windows-1250", "iso-8859-2", "windows-1252", "utf-16le", "utf-16be"];

interface FileButtonProps {
  accept: string;
  multiple?: boolean;
  pending?: boolean;
  onChoose(files: File[]): void;
  children: ReactNode;
}

export function FileButton({ accept, multiple, onChoose, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Upload} onClick={() => input.current?.click()} {...button} />
      <input
        ref={input}
        hidden
        type="file"
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          onChoose([...(target.files ?? [])]);
          // So that the same file can be chosen again once it is corrected.
          target.value = "";
        }}
      />
    </>
  );
}

/** Shows a file that is not UTF-8 in each usual encoding, and lets a person pick the one that reads right. */
export function EncodingDialog({ file, onChoose }: { file: File; onChoose(encoding: string | undefined): void }) {
  const t = useMessages();
  const [bytes, setBytes] = useState<ArrayBuffer>();
  useEffect(() => void file.arrayBuffer().then(setBytes), [file]);
  return (
    <Dialog onOpenChange={() => onChoose(undefined)} title={t("title")} description={t("help", { name: file.name })}>
      <ul className="flex flex-col gap-2">
        {ENCODINGS.map((encoding) => (
          <li key={encoding}>
            <button
              type="button"
              onClick={() => onChoose(encoding)}
              className="block w-full rounded-lg border px-3 py-2 text-left hover:bg-sunken"
            >
              <span className="line-clamp-2 break-all">{bytes && sampleOf(bytes, encoding)}</span>
              <span className="text-muted text-xs">{encoding}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** The words with accents, since the rest reads the same in most encodings. */
function sampleOf(bytes: ArrayBuffer, encoding: string): string {
  const words = new TextDecoder(encoding).decode(bytes.slice(0, 500_000)).split(/[\s,;]+/);
  const accented = words.filter((word) => /[^ -~]/.test(word));
  // The two Czech encodings agree on these letters, so words with any other come first.
  const telling = accented.filter((word) => /[^ -~áčďéěíňóřúůý]/i.test(word));
  const sample = [...new Set(accented.length > 0 ? [...telling, ...accented] : words)].join(" ");
  return sample.slice(0, 140).replace(/\p{Cc}/gu, "\ufffd");
}

const useMessages = messagesHook("encodings", {
  title: "Which of these reads right?",
  help: "{name} is not saved as UTF-8. Pick the line with the right letters.",
});

/** Opens the browser's file dialog. Nothing follows if it is cancelled. */
export function pickFile(onPicked: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && onPicked(input.files[0]));
  input.click();
}
