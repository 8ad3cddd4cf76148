import { FileSpreadsheet, Upload } from "lucide-react";
import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Button, Field, Input, Options, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { StoredTable } from "./table-item.tsx";

export function FileSource({ file, onChoose }: { file: File | undefined; onChoose(file: File): void }) {
  const t = useMessages();
  const Icon = file ? FileSpreadsheet : Upload;
  return (
    <label
      className={`relative flex items-center gap-3 rounded-lg border border-line-strong border-dashed px-4 hover:bg-sunken has-focus-visible:border-accent has-focus-visible:ring-2 has-focus-visible:ring-accent/25 ${file ? "py-2.5" : "flex-col py-10 text-center"}`}
    >
      <Icon aria-hidden className="size-5 shrink-0 text-muted" />
      <span className="min-w-0">
        <span className="wrap-anywhere block font-medium">{file?.name ?? t("form.choose")}</span>
        <span className="block text-muted text-xs">{t(file ? "form.another" : "form.formats")}</span>
      </span>
      {/* Stretched over the frame, the browser's own input also takes a dropped file. */}
      <input
        type="file"
        accept=".csv,.tsv,.txt,.xlsx"
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onChange={({ target }) => {
          if (target.files?.[0]) onChoose(target.files[0]);
          // So that the same file can be chosen again once it is corrected.
          target.value = "";
        }}
      />
    </label>
  );
}

interface WebSourceProps {
  earlier: StoredTable["source"] | undefined;
  pending: boolean;
  onLoad(source: { url?: string; sameUrl?: boolean; secret?: string }): void;
  /** What was loaded no longer matches the fields. */
  onEdit(): void;
}

const MINUTES = [5, 15, 60, 360, 1440];

export function WebSource({ earlier, pending, onLoad, onEdit }: WebSourceProps) {
  const t = useMessages();
  const [url, setUrl] = useState("");
  const [chosen, setChosen] = useState(earlier?.secret ?? "");
  const host = url.trim() ? URL.parse(url)?.host : earlier?.host;
  const secrets = useOperation("flowResources", {}).data?.secrets.filter((one) => one.host === host) ?? [];
  const secret = secrets.find(({ name }) => name === chosen)?.name;
  const load = () => onLoad(url.trim() ? { url, secret } : { sameUrl: true, secret });
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        label={t("form.url")}
        hint={earlier && t("form.urlKept", { host: earlier.host })}
        className="sm:col-span-2"
      >
        <div className="flex gap-2">
          <Input
            name="url"
            inputMode="url"
            placeholder="https://shop.example/export/orders.csv"
            value={url}
            onValue={(value) => {
              setUrl(value);
              onEdit();
            }}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              if (url.trim() || earlier) load();
            }}
          />
          <Button pending={pending} disabled={!url.trim() && !earlier} onClick={load}>
            {t("form.load")}
          </Button>
        </div>
      </Field>
      <Field label={t("form.every")}>
        <Select name="everyMinutes" defaultValue={earlier?.everyMinutes ?? 60}>
          <Options
            of={[...new Set([...MINUTES, earlier?.everyMinutes ?? 60])]}
            label={(count) => (count % 60 ? t("form.minutes", { count }) : t("form.hours", { count: count / 60 }))}
          />
        </Select>
      </Field>
      {secrets.length > 0 && (
        <Field label={t("form.secret")}>
          <Select
            value={secret ?? ""}
            onValue={(value) => {
              setChosen(value);
              onEdit();
            }}
          >
            <option value="">{t("form.noSecret")}</option>
            {secrets.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
    </div>
  );
}
