import { useState } from "react";
import { type InputOf, useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  ENCODINGS,
  Field,
  FormDialog,
  Input,
  Loading,
  Note,
  Options,
  ProblemNote,
  Select,
  Tabs,
  toast,
} from "@/app/_ui/index.ts";
import { useMailboxChoice } from "../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";
import { Rows } from "./rows.tsx";
import { FileSource, WebSource } from "./source.tsx";
import type { StoredTable } from "./table-item.tsx";

type Origin = InputOf<"previewTable"> & { file?: File };

const PUBLIC = "*";

export function TableDialog({ earlier, close }: { earlier?: StoredTable; close(): void }) {
  const t = useMessages();
  const format = useFormat();
  const [tab, setTab] = useState<"file" | "web">(earlier?.source ? "web" : "file");
  const [origin, setOrigin] = useState<Origin>();
  const [name, setName] = useState(earlier?.name);
  const [chosenAccess, setAccess] = useState(earlier?.addressColumn ?? undefined);
  const [sheets, setSheets] = useState<string[]>([]);
  const sharing = useMailboxChoice(earlier);
  const preview = useAction("previewTable", { inline: true, refresh: false });
  const save = useAction("saveTable", { inline: true });
  const table = origin && preview.data?.table;
  const problem = origin && (preview.problem ?? preview.data?.problem);
  const needsEncoding = problem?.code === "table-encoding";
  const owners = table?.addressColumns ?? [];
  // A table becomes public only by choice, and one that has gained addresses is asked about again.
  const wasPublic = earlier?.addressColumn === null && owners.length === 0;
  const access =
    [...owners, PUBLIC].find((one) => one === chosenAccess) ??
    (wasPublic ? PUBLIC : owners.length === 1 ? owners[0] : "");
  const lost = earlier?.columns.filter(({ key }) => table && !table.columns.some((one) => one.key === key)) ?? [];

  async function read(next: Origin) {
    const { file, ...input } = { ...next, id: earlier?.id };
    setOrigin(next);
    save.reset();
    const answer = await preview.run(input, { upload: file ?? new Blob() });
    // After an unreadable sheet the others must stay on offer.
    if (answer?.table || !next.sheet) setSheets(answer?.table?.sheets ?? []);
  }

  async function submit(form: FormData) {
    if (!origin || !table) return;
    const { file, ...input } = origin;
    const who = access === PUBLIC ? { public: true } : { addressColumn: access };
    const given = {
      id: earlier?.id,
      name: String(form.get("name")),
      mailboxIds: sharing.mailboxIds,
      everyMinutes: form.get("everyMinutes") ?? undefined,
    };
    const saved = await save.run({ ...input, ...who, ...given }, { upload: file ?? new Blob() });
    if (!saved) return;
    toast.success(t("form.saved", { name: saved.name }));
    close();
  }

  return (
    <FormDialog
      onOpenChange={close}
      size="lg"
      title={earlier ? t("form.replaceTitle", { name: earlier.name }) : t("add")}
      onSubmit={submit}
      action={table ? t("form.save", { rows: table.rowCount }) : t("save")}
      disabled={!table}
      submission={{ pending: save.pending }}
    >
      <Tabs
        label={t("form.source")}
        tabs={[
          { value: "file", label: t("form.file") },
          { value: "web", label: t("form.web") },
        ]}
        value={tab}
        onValueChange={(next) => {
          setTab(next);
          setOrigin(undefined);
        }}
      >
        {tab === "file" ? (
          <FileSource file={origin?.file} onChoose={(file) => read({ file })} />
        ) : (
          <WebSource
            earlier={earlier?.source}
            pending={preview.pending}
            onLoad={(source) => read({ ...(source.sameUrl && earlier?.options), ...source })}
            onEdit={() => setOrigin(undefined)}
          />
        )}
      </Tabs>
      {needsEncoding ? (
        <Note tone="warning" title={t("form.encodingAsk")}>
          {t("form.encodingHelp")}
        </Note>
      ) : (
        <ProblemNote problem={problem} />
      )}
      {table && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label={t("name")}>
            <Input
              name="name"
              required
              maxLength={100}
              value={name ?? origin.file?.name.replace(/\.\w+$/, "") ?? ""}
              onValue={setName}
            />
          </Field>
          <Field label={t("form.access")} hint={access && t(access === PUBLIC ? "form.anyoneHelp" : "form.ownerHelp")}>
            <Select required value={access} onValue={setAccess}>
              {!access && <option value="">{t("choose")}</option>}
              {table.columns
                .filter(({ key }) => owners.includes(key))
                .map(({ key, title }) => (
                  <option key={key} value={key}>
                    {t("form.owner", { column: title })}
                  </option>
                ))}
              <option value={PUBLIC}>{t("form.anyone")}</option>
            </Select>
          </Field>
        </div>
      )}
      {table && sharing.field}
      <ProblemNote problem={save.problem} />
      {lost.length > 0 && (
        <Note tone="warning">{t("form.lost", { columns: format.list(lost.map(({ title }) => title)) })}</Note>
      )}
      {origin && !preview.problem && (
        <div className="flex flex-wrap gap-4">
          {(needsEncoding || origin.encoding) && (
            <Field label={t("form.encoding")} className="w-44">
              <Select value={origin.encoding ?? ""} onValue={(encoding) => read({ ...origin, encoding })}>
                {!origin.encoding && <option value="">{t("choose")}</option>}
                <Options of={[...ENCODINGS, "utf-8"]} />
              </Select>
            </Field>
          )}
          {sheets.length > 1 && (
            <Field label={t("form.sheet")} className="w-44">
              <Select
                value={origin.sheet ?? table?.sheet}
                onValue={(value) => read({ ...origin, sheet: value, headerRow: undefined })}
              >
                <Options of={sheets} />
              </Select>
            </Field>
          )}
          {!needsEncoding && (
            <Field label={t("form.headerRow")} className="w-36">
              <Input
                name="headerRow"
                type="number"
                min={1}
                max={1000}
                placeholder={table ? String(table.headerRow) : ""}
                value={String(origin.headerRow ?? "")}
                onChange={({ target }) => read({ ...origin, headerRow: target.valueAsNumber || undefined })}
              />
            </Field>
          )}
        </div>
      )}
      {preview.pending && <Loading />}
      {table && <Rows label={t("form.preview")} columns={table.columns} rows={table.rows} />}
    </FormDialog>
  );
}
