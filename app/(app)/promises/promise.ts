import { call, type OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";

export type Shown = OutputOf<"listPromises">["items"][number];

export async function promisesIn(conversationId: string, draftId: string): Promise<Shown[]> {
  const { items } = await call("listConversationPromises", { id: conversationId });
  return items.filter((promise) => promise.draftId === draftId);
}

/** A promise hangs on its words, and a translation takes them away. The soonest one is made to stand by its day alone. */
export async function keepThroughTranslation(conversationId: string, id: string, translation: string): Promise<void> {
  const soonest = (await promisesIn(conversationId, id)).find(({ status }) => status === "open");
  if (!soonest || translation.includes(soonest.words)) return;
  await call("setPromise", { id, day: soonest.day });
  // Otherwise undoing the translation would leave two.
  await call("setPromise", { id, words: soonest.words, status: "declined" });
}

export function useDayName() {
  const format = useFormat();
  return (day: string) => format.day(day, { weekday: "short", day: "numeric", month: "short" });
}
