"use client";

import { Languages, PenLine, Sparkles, Undo2, WandSparkles } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { call, type InputOf, type OutputOf, useCommands } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, IconButton, Note, Picker, toast, useProblemToast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { keepThroughTranslation } from "../../promises/promise.ts";
import { seen } from "../conversation.ts";
import type { Editor } from "../draft/editor.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";
import { useHasModel } from "./use-model.ts";

type Task = Omit<InputOf<"suggestWording">, "id" | "revision">;
type Help = ReturnType<typeof useWritingHelp>;

interface Request {
  /** Another editor means another draft, which this answer is not for. */
  editor: Editor;
  answer?: OutputOf<"suggestWording">;
  /** The person typed while waiting, so they choose. */
  held?: boolean;
}

const wordingIn = (editor: Editor) => JSON.stringify([editor.state().content.text, editor.state().content.formatted]);

export function useWritingHelp(view: SteadyView, editable: boolean, focusText: () => void) {
  const t = useMessages();
  const showProblem = useProblemToast();
  const { editor, conversation } = view;
  const offered = useHasModel() && editable && !conversation.sender.noModel;
  const [picking, setPicking] = useState(false);
  const [latest, setRequest] = useState<Request>();
  const request = latest?.editor === editor ? latest : undefined;
  const waiting = request !== undefined && !request.answer;
  const onScreen = useRef<Editor>(undefined);
  useEffect(() => {
    onScreen.current = editor;
    return () => {
      onScreen.current = undefined;
    };
  }, [editor]);

  function take(answer: NonNullable<Request["answer"]>) {
    editor.replace({ text: answer.text, origins: ["model"] });
    setRequest({ editor, answer });
    // Its warnings come with the saved draft. A failure shows there too.
    editor.flush().catch(() => {});
  }

  async function ask(task: Task) {
    setRequest({ editor });
    focusText();
    try {
      const before = wordingIn(editor);
      const draft = await editor.flush();
      if (!draft) return setRequest(undefined);
      const answer = await call("suggestWording", { ...seen(draft), ...task });
      if (task.task === "translate") await keepThroughTranslation(conversation.id, draft.id, answer.text);
      if (onScreen.current !== editor) return;
      if (wordingIn(editor) === before) take(answer);
      else setRequest({ editor, answer, held: true });
    } catch (error) {
      setRequest(undefined);
      if (onScreen.current === editor) showProblem(error);
    }
  }

  const pick = () => (editor.state().content.text.trim() ? setPicking(true) : toast(t("empty")));
  useCommands(offered && !waiting ? [{ label: t("help"), icon: Sparkles, shortcut: KEYS.help, run: pick }] : []);
  const dismiss = () => setRequest(undefined);
  return {
    offered,
    picking,
    pick,
    endPicking: () => setPicking(false),
    request,
    waiting,
    ask,
    take,
    dismiss,
    focusText,
  };
}

export function HelpButton({ help }: { help: Help }) {
  const t = useMessages();
  const language = useLocale();
  if (!help.offered) return null;
  const choice = (label: string, icon: typeof Sparkles, task: Task) => ({ label, icon, run: () => help.ask(task) });
  const rewriting = (wish: string, label = wish) => choice(label, WandSparkles, { task: "rewrite", wish });
  return (
    <>
      <IconButton size="sm" icon={Sparkles} label={t("help")} pending={help.waiting} onClick={help.pick} />
      {help.picking && (
        <Picker
          numbered
          title={t("ask")}
          choices={[
            choice(t("write"), PenLine, { task: "write" }),
            choice(t("translate"), Languages, { task: "translate" }),
            choice(t("translateInto"), Languages, { task: "translate", language }),
            // The model gets these in English, since a Czech wish could turn the draft Czech.
            ...(["better", "shorter", "warmer", "formal"] as const).map((name) =>
              rewriting(useMessages.en.wish[name], t(`wish.${name}`)),
            ),
          ]}
          fromWords={(wish) => rewriting(wish, t("own", { wish }))}
          onClose={help.endPicking}
        />
      )}
    </>
  );
}

/** What the model is doing or has done to this draft, and the way back. */
export function HelpStanding({ view, help }: { view: SteadyView; help: Help }) {
  const t = useMessages();
  const { draft, editor, replacedText } = view;
  const { answer, held } = help.request ?? {};
  const thenType = (act: () => unknown) => () => {
    act();
    help.focusText();
  };
  const unread = answer && answer.unread > 0 && t("unread", { count: answer.unread });
  if (answer && held) {
    const actions = (
      <>
        <Button size="sm" onClick={thenType(() => help.take(answer))}>
          {t("use")}
        </Button>
        <Button size="sm" variant="ghost" onClick={thenType(help.dismiss)}>
          {t("dismiss")}
        </Button>
      </>
    );
    return (
      <Note icon={Sparkles} title={t("typed")} actions={actions} className="w-full">
        <p className="whitespace-pre-wrap">{answer.text}</p>
      </Note>
    );
  }
  if (!help.request && !(draft?.notes.helped && draft.origins.includes("model"))) return null;
  return (
    <div className="flex min-h-7 w-full flex-wrap items-center gap-x-2 pl-1.5 text-muted text-xs">
      <p role="status">{help.waiting ? t("working") : [t("holds"), unread].filter(Boolean).join(" ")}</p>
      {replacedText && !help.waiting && (
        <Button size="sm" variant="ghost" icon={Undo2} className="text-xs" onClick={thenType(editor.undoReplace)}>
          {t("takeBack")}
        </Button>
      )}
    </div>
  );
}
