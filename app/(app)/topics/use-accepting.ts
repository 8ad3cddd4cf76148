import { useRouter } from "next/navigation";
import { editorUrl, historyUrl, type OutputOf, useAction } from "@/app/_client/index.ts";

export type Topic = OutputOf<"listTopics">["items"][number];

/** Accepts topics. One opens in the editor; several lead back to History, which offers the audition and publishing. */
export function useAccepting(topics: Topic[]) {
  const router = useRouter();
  const { run, pending } = useAction("acceptTopics");
  async function onClick() {
    const draft = await run({ topics: topics.map(({ id, updatedAt }) => ({ id, seen: updatedAt })) });
    if (!draft) return;
    const [first, second] = topics;
    router.push(first && second ? historyUrl(first.mailboxId) : editorUrl(draft.flowId, draft.step));
  }
  return { onClick, pending };
}
