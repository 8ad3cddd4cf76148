import { useRouter } from "next/navigation";
import { editorUrl, type OutputOf, useAction } from "@/app/_client/index.ts";

export type Topic = OutputOf<"listTopics">["items"][number];

/** Accepts topics and opens the editor, on the topic if it was only one. */
export function useAccepting(topics: Topic[]) {
  const router = useRouter();
  const { run, pending } = useAction("acceptTopics");
  async function onClick() {
    const draft = await run({ topics: topics.map(({ id, updatedAt }) => ({ id, seen: updatedAt })) });
    if (draft) router.push(editorUrl(draft.flowId, topics.length === 1 ? draft.step : undefined));
  }
  return { onClick, pending };
}
