import { ArrowLeft, RefreshCw } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { expanded } from "#engine/flow/calls.ts";
import { same } from "#platform/base/json.ts";
import { type InputOf, useAction, useOperation, useSettled } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, Input, Loading, Note, ProblemNote, Tabs, Textarea } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { Panel } from "../_editor/panel.tsx";
import type { ToolProps } from "../_editor/view.ts";
import { useMessages } from "./messages.ts";
import { pathOf, TrialView } from "./trial-view.tsx";

type Subject = Pick<InputOf<"tryFlow">, "messageId" | "mail">;

/** With a `messageId` it starts on that mail. */
export function TryPanel({ messageId, show, onClose }: ToolProps & { messageId?: string }) {
  const t = useMessages();
  const { id, flow } = useEditor();
  const { run, data: trial, pending, problem, reset } = useAction("tryFlow", { inline: true, refresh: false });
  const [subject, setSubject] = useState<Subject>();
  const [source, setSource] = useState<"past" | "paste">("past");
  const [pasted, setPasted] = useState({ from: "", subject: "", text: "" });

  function tryOn(chosen: Subject) {
    setSubject(chosen);
    void run({ id, definition: flow, ...chosen });
  }

  const tryGiven = useEffectEvent(() => void (messageId && tryOn({ messageId })));
  useEffect(() => tryGiven(), []);
  useEffect(() => show(trial && { path: pathOf(trial) }), [show, trial]);

  if (subject) {
    const footer = (
      <>
        <Button
          icon={ArrowLeft}
          className="mr-auto"
          onClick={() => {
            setSubject(undefined);
            reset();
          }}
        >
          {t("another")}
        </Button>
        <Button icon={RefreshCw} pending={pending} onClick={() => tryOn(subject)}>
          {t("retry")}
        </Button>
      </>
    );
    return (
      <Panel key="result" title={t("title")} footer={footer} onClose={onClose}>
        <ProblemNote problem={problem} />
        {pending && <Loading />}
        {trial && !same(trial.definition, expanded(flow)) && <Note tone="warning" title={t("stale")} />}
        {trial && <TrialView trial={trial} />}
      </Panel>
    );
  }

  const bound = (key: keyof typeof pasted) => ({
    name: key,
    value: pasted[key],
    onValue: (value: string) => setPasted({ ...pasted, [key]: value }),
  });
  const tabs = (["past", "paste"] as const).map((value) => ({ value, label: t(value) }));
  return (
    <Panel key="choice" title={t("title")} onClose={onClose}>
      <p className="text-muted text-sm">{t("harmless")}</p>
      <Tabs<typeof source> label={t("source")} tabs={tabs} value={source} onValueChange={setSource} className="-mt-2">
        {source === "past" ? (
          <PastMail onPick={(picked) => tryOn({ messageId: picked })} />
        ) : (
          <form action={() => tryOn({ mail: pasted })} className="flex flex-col gap-4">
            <Field label={t("from")}>
              <Input {...bound("from")} inputMode="email" placeholder="customer@example.org" />
            </Field>
            <Field label={t("subject")}>
              <Input {...bound("subject")} />
            </Field>
            <Field label={t("text")} hint={t("textHint")}>
              <Textarea {...bound("text")} rows={7} required />
            </Field>
            <Button type="submit" variant="primary" className="self-end">
              {t("run")}
            </Button>
          </form>
        )}
      </Tabs>
    </Panel>
  );
}

function PastMail({ onPick }: { onPick(messageId: string): void }) {
  const t = useMessages();
  const format = useFormat();
  const { id } = useEditor();
  const [words, setWords] = useState("");
  const { data, problem } = useOperation(
    "listTrialMails",
    { id, q: useSettled(words, 150), limit: 30 },
    { keepPrevious: true },
  );
  return (
    <div className="flex flex-col gap-2">
      <Input
        type="search"
        maxLength={200}
        aria-label={t("search")}
        placeholder={t("search")}
        value={words}
        onValue={setWords}
      />
      <ProblemNote problem={problem} />
      {data?.items.length === 0 && <p className="py-6 text-center text-muted text-sm">{t("noMail")}</p>}
      <ul className="-mx-2">
        {data?.items.map((mail) => (
          <li key={mail.id}>
            <button
              type="button"
              onClick={() => onPick(mail.id)}
              className="block w-full rounded-lg px-2 py-1.5 text-left hover:bg-ink/5"
            >
              <span className="block truncate font-medium text-sm">{mail.subject || t("noSubject")}</span>
              <span className="flex justify-between gap-3 text-muted text-xs">
                <span className="truncate">{mail.from}</span>
                <span className="shrink-0">{format.when(mail.receivedAt)}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
