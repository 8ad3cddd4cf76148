import { useEffect } from "react";
import { typingUnsaved, usePageTools } from "@/app/_client/index.ts";
import type { SteadyView } from "./steady-view.ts";

const TOOLS = ["list_waiting", "search_mail", "read_conversation", "explain_run", "read_knowledge", "save_reply_draft"];

/** The tools stay registered while the person moves between conversations, so they look the open one up. */
let shown: SteadyView | undefined;

export function useShownToTools(view: SteadyView): void {
  useEffect(() => {
    shown = view;
    return () => {
      shown = undefined;
    };
  });
}

export function useInboxTools(open: string | undefined): void {
  usePageTools({
    names: TOOLS,
    subject: "conversation",
    open,
    async around(send, tool) {
      const view = shown?.conversation.id === open ? shown : undefined;
      // Once the person's typing is stored, the server protects it.
      await view?.editor.flush().catch(() => Promise.reject(typingUnsaved()));
      const answer = await send();
      // Typing that began meanwhile stays in sight, and the saved draft is announced as news.
      const now = shown;
      if (tool === "save_reply_draft" && now && now.editor === view?.editor && !now.editor.state().dirty)
        await now.follow(async () => {});
      return answer;
    },
  });
}
