import { call, typingUnsaved, usePageTools } from "@/app/_client/index.ts";
import { useEditor } from "./editor-state.tsx";

const TOOLS = ["read_flow", "get_flow_schema", "save_flow_draft", "try_flow", "replay_flow", "search_mail"];

/** An assistant's change appears on the canvas, and can be undone like the person's own. */
export function useEditorTools(): void {
  const { id, save, changeOnServer } = useEditor();
  usePageTools({
    names: TOOLS,
    subject: "flow",
    open: id,
    async around(send, tool) {
      if (tool !== "save_flow_draft") return (await save()) ? send() : Promise.reject(typingUnsaved());
      let answer: unknown;
      await changeOnServer(async () => {
        answer = await send();
        // The change is stored. If it cannot be fetched now, it arrives as a live update.
        return call("getFlow", { id }).catch(() => undefined);
      });
      return answer ?? Promise.reject(typingUnsaved());
    },
  });
}
