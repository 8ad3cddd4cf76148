import { ArrowUp, Sparkles } from "lucide-react";
import { useRef, useState } from "react";
import { useAction, useHotkeys } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { cn, IconButton, submitsTo } from "@/app/_ui/index.ts";
import { useEditor } from "./editor-state.tsx";
import { useMessages } from "./messages.ts";
import type { Said } from "./view.ts";

/** `crowded` is true while a panel is open, which on a phone leaves no room for the bar. */
export function SayBar({ crowded, onSaid }: { crowded: boolean; onSaid(said: Said): void }) {
  const t = useMessages();
  const { id, changeOnServer } = useEditor();
  const language = useLocale();
  const saying = useAction("sayFlowChange");
  const input = useRef<HTMLInputElement>(null);
  const [wish, setWish] = useState("");
  useHotkeys({ "/": () => input.current?.focus() });

  async function submit() {
    const said = await changeOnServer(async ({ definition: before }) => {
      const answer = await saying.run({ id, wish, language });
      return answer && { ...answer, before };
    });
    if (!said) return;
    setWish("");
    onSaid(said);
  }

  return (
    <form
      {...submitsTo(submit)}
      className={cn(
        "absolute inset-x-3 bottom-5 mx-auto flex max-w-lg items-center gap-2 rounded-xl border border-line-strong/70 bg-raised py-1 pr-1 pl-3 shadow-float focus-within:border-accent",
        crowded && "max-md:hidden",
      )}
    >
      <Sparkles aria-hidden className="size-4 shrink-0 text-agent" />
      <input
        ref={input}
        aria-label={t("say.label")}
        placeholder={t("say.placeholder")}
        value={wish}
        maxLength={4000}
        readOnly={saying.pending}
        onChange={({ target }) => setWish(target.value)}
        className="h-8 min-w-0 grow truncate bg-transparent outline-none pointer-coarse:text-lg"
      />
      <IconButton
        type="submit"
        icon={ArrowUp}
        label={t("say.send")}
        variant={wish.trim() ? "primary" : "ghost"}
        disabled={!wish.trim()}
        pending={saying.pending}
        className="rounded-lg"
      />
    </form>
  );
}
