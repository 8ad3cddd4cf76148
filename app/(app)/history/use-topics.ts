import { useOperation } from "@/app/_client/index.ts";

/** How far a mailbox's topics have come on their way into its live flow. */
export function useTopics(mailboxId: string) {
  const { data } = useOperation("listTopics", { mailboxId }, { live: ["progress"] });
  const flows = useOperation("listFlows", {}, { live: ["flows"] }).data?.items;
  const all = data?.items ?? [];
  const open = all.filter(({ status }) => status === "open");
  const accepted = all.filter(({ status }) => status === "accepted");
  const flow = flows?.find(({ id }) => accepted.some(({ flowId }) => flowId === id));
  const current = flows?.find(({ mailboxes }) => mailboxes.some(({ id }) => id === mailboxId));
  const live = flow !== undefined && flow === current && flow.version !== null;
  const toPublish = flow && (!live || flow.unpublished) ? flow : undefined;
  const searching = data?.searching ?? false;
  const settled = !searching && !toPublish && (live || open.length === 0);
  return { loaded: Boolean(data && flows), all, open, accepted, searching, current, toPublish, settled };
}
