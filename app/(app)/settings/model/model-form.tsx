import { type ReactNode, useState } from "react";
import { type OutputOf, useAction, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, Input, Loading, Note, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const KINDS = {
  none: undefined,
  openai: { provider: "openai", example: "gpt-4.1-mini", url: undefined },
  anthropic: { provider: "anthropic", example: "claude-haiku-4-5", url: undefined },
  google: { provider: "google", example: "gemini-flash-latest", url: undefined },
  mistral: { provider: "mistral", example: "mistral-small-latest", url: undefined },
  deepseek: { provider: "deepseek", example: "deepseek-v4-flash", url: undefined },
  azure: { provider: "azure", example: "gpt-4.1-mini", url: "https://NAME.openai.azure.com" },
  ollama: { provider: "ollama", example: "qwen3:8b", url: undefined },
  compatible: { provider: "openai", example: "mistral-small", url: "https://llm.example.com/v1" },
};

type Kind = keyof typeof KINDS;
type Current = OutputOf<"getModel">;

interface Props {
  /** Called once the choice is saved. With it, the main button reads "Continue". */
  onDone?(): void;
  /** Going on starts the encoder's download, which the main button must then say. */
  downloads?: boolean;
  /** Shown above the main button. */
  children?: ReactNode;
}

/** Chooses a model or none. A model is saved after a test call has worked. */
export function ModelForm(props: Props) {
  const { data, problem } = useOperation("getModel", {});
  if (!data) return <Loading problem={problem} />;
  return data.fromEnvironment ? <FromEnvironment current={data} {...props} /> : <Chooser current={data} {...props} />;
}

function Chooser({ current, onDone, downloads, children }: Props & { current: Current }) {
  const t = useMessages();
  const saved = valuesOf(current);
  const [values, setValues] = useState(saved);
  const test = useAction("testModel", { inline: true });
  const save = useAction("setModel", { inline: true });
  const { kind, id, url, key } = values;
  const chosen = KINDS[kind];
  const model = chosen && {
    name: `${chosen.provider}:${id.trim().replace(`${chosen.provider}:`, "")}`,
    baseUrl: url,
    key,
  };
  const suggestedUrl = kind === "ollama" ? (current.ollamaUrl ?? undefined) : chosen?.url;
  const keepsKey = current.hasKey && kind === saved.kind && url === saved.url;

  const onward = downloads
    ? t(chosen ? "testAndDownload" : "downloadAndContinue")
    : t(chosen ? "testAndContinue" : "continueWithout");

  function change(changes: Partial<typeof values>) {
    setValues({ ...values, ...changes });
    test.reset();
    save.reset();
  }

  async function store() {
    const stored = await save.run({ model: model ?? null });
    if (!stored) return;
    setValues(valuesOf(stored));
    onDone?.();
  }

  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={async (event) => {
        event.preventDefault();
        save.reset();
        if (!model || (await test.run({ model }))) await store();
      }}
    >
      <fieldset className="grid grid-cols-2 gap-2 sm:grid-cols-3">
        <legend className="mb-1.5 font-medium text-sm">{t("provider")}</legend>
        {(Object.keys(KINDS) as Kind[]).map((one) => (
          <label
            key={one}
            className="flex cursor-pointer items-start gap-2.5 rounded-lg border p-3 hover:bg-canvas has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name="kind"
              className="mt-0.5 size-4 shrink-0"
              checked={kind === one}
              onChange={() => change(one === saved.kind ? saved : { kind: one, id: "", url: "", key: "" })}
            />
            <span className="min-w-0">
              <span className="block font-medium text-sm">{t(`kinds.${one}.name`)}</span>
              <span className="block text-ink/75 text-xs">{t(`kinds.${one}.hint`)}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {chosen ? (
        <div className="grid gap-4 sm:grid-cols-2">
          {(suggestedUrl || (saved.url && kind === saved.kind)) && (
            <Field label={t("url")} className="sm:col-span-2">
              <Input
                name="baseUrl"
                type="url"
                required={kind === "compatible"}
                placeholder={suggestedUrl}
                value={url}
                onValue={(value) => change({ url: value })}
              />
            </Field>
          )}
          <Field label={t(kind === "azure" ? "deployment" : "name")} hint={t("nameHint", { example: chosen.example })}>
            <Input
              name="name"
              required
              autoCapitalize="off"
              autoComplete="off"
              spellCheck={false}
              value={id}
              onValue={(value) => change({ id: value })}
            />
          </Field>
          <Field
            label={t("key")}
            hint={t(keepsKey ? "keyKept" : suggestedUrl && kind !== "azure" ? "keyOptional" : "keyHint")}
          >
            <Input
              name="key"
              type="password"
              autoComplete="new-password"
              placeholder={keepsKey ? "••••••••••••" : undefined}
              value={key}
              onValue={(value) => change({ key: value })}
            />
          </Field>
        </div>
      ) : (
        <p className="text-muted text-sm">{t("noneHelp")}</p>
      )}
      <ProblemNote
        problem={save.problem ?? (save.data ? undefined : test.problem)}
        actions={!save.problem && <Button onClick={store}>{t("saveAnyway")}</Button>}
      />
      {save.data && (test.data ? <TestResult result={test.data} /> : <Note tone="success" title={t("saved")} />)}
      {children}
      <div>
        <Button type="submit" variant="primary" pending={test.pending || save.pending}>
          {onDone ? onward : t(chosen ? "testAndSave" : "save")}
        </Button>
      </div>
    </form>
  );
}

function FromEnvironment({ current, onDone, downloads, children }: Props & { current: Current }) {
  const t = useMessages();
  const test = useAction("testModel", { inline: true });
  return (
    <div className="flex flex-col gap-4">
      <Note title={current.name}>{t("fromEnvironment")}</Note>
      <ProblemNote problem={test.problem} />
      {test.data && <TestResult result={test.data} />}
      {children}
      <div className="flex flex-wrap gap-2">
        {onDone && (
          <Button variant="primary" onClick={onDone}>
            {t(downloads ? "downloadAndContinue" : "continue")}
          </Button>
        )}
        <Button pending={test.pending} onClick={() => test.run({})}>
          {t("test")}
        </Button>
      </div>
    </div>
  );
}

function TestResult({ result: { name, latency, usage } }: { result: OutputOf<"testModel"> }) {
  const t = useMessages();
  const format = useFormat();
  return (
    <Note tone="success" title={t("answered", { name, time: format.duration(latency) })}>
      {usage.cost === null ? t("costUnknown") : t("cost", { cost: format.money(usage.cost) })}
    </Note>
  );
}

function valuesOf({ name, baseUrl }: Current): { kind: Kind; id: string; url: string; key: string } {
  const [provider = "", id = ""] = name?.split(/:(.*)/) ?? [];
  const named = provider === "openai" && baseUrl ? "compatible" : (provider as Kind);
  return { kind: name ? named : "none", id, url: baseUrl ?? "", key: "" };
}
