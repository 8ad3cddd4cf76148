import { Check, CheckCheck, CircleCheck, RotateCw, Send, Undo2, X } from "lucide-react";
import type { RefObject } from "react";
import { isForwardByHand, recipientsOf } from "#core/outbox/envelope.ts";
import { unfilledValue } from "#engine/mail/placeholders.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { type Command, call, useAction } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { useStatus } from "../../_shell/views.ts";
import { offerAfterSending } from "../../promises/after-sending.tsx";
import { type Draft, openDrafts, seen } from "../conversation.ts";
import type { Requests } from "../decision/use-requests.ts";
import { unfilledValues } from "../draft/draft-notes.tsx";
import type { SteadyView } from "../steady-view.ts";
import { inSight } from "./in-sight.ts";
import { useMessages } from "./messages.ts";
import type { Decide, Decision } from "./use-decisions.tsx";

type Verdict = "approve" | "approveAll" | "arrived" | "sendAgain" | "reject" | "close" | "reopen";

/** The decisions that settle a conversation. Each names the revision and the mail that the person saw. */
export function useVerdicts(
  view: SteadyView,
  decide: Decide,
  text: RefObject<HTMLElement | null>,
  { open, ticked, replying }: Requests,
): Partial<Record<Verdict, Command>> {
  const t = useMessages();
  const say = useProblem();
  const { mailboxes } = useStatus();
  const reopen = useAction("reopenConversation");
  const { conversation, draft, content, editor, writing } = view;
  const here = { id: conversation.id, latestMessageId: conversation.latestMessageId };
  // A forward leaves the customer as unanswered as they were.
  const stillOwed = draft && isForwardByHand(draft) && (conversation.unanswered.length > 0 || conversation.handOver);
  const othersWait =
    openDrafts(conversation).some(({ id }) => id !== draft?.id) || Boolean(conversation.request || stillOwed);

  /** `act` gets the draft once all that was typed is saved. */
  function settle(
    label: string,
    act: (saved: Draft | undefined) => ReturnType<Decision["act"]>,
    { stay = othersWait, save = editor.flush } = {},
  ) {
    const decided = decide({ ids: [conversation.id], label, act: () => save().then(act), stay });
    if (stay) void view.follow(() => decided);
  }

  function approve(settles = ticked) {
    if (view.uploads > 0) return toast(t("done.uploading"));
    if ((draft?.kind ?? "reply") === "reply" && !content.text.trim() && content.attachments.length === 0)
      return toast(t("done.empty"));
    const [unfilled] = unfilledValues(view);
    if (unfilled) return toast(say(unfilledValue(unfilled)).message);
    if (!inSight(text.current)) return toast(t("done.unseen"));
    const to = recipientsOf({ ...content, to: content.to ?? conversation.address }).join(", ");
    const label = conversation.sample
      ? t("done.sample")
      : mailboxes?.some(({ id, paused }) => paused && id === conversation.mailboxId)
        ? t("done.paused")
        : t(replying && settles.length < open.length ? "done.partly" : "done.approved", { to });
    settle(label, async (saved) => {
      if (!saved) return undefined;
      await call(saved.status === "pending" ? "approveDraft" : "retryDraft", { ...seen(saved), settles });
      if (writing || saved.unfinished) void offerAfterSending(conversation.id, saved.id);
      return () => call("undoApproval", seen(saved));
    });
  }

  /** What the server will not take, such as a mistyped Cc or too large a file, need not be mended to be dropped. The browser keeps it. */
  const saveWhatIsValid = () =>
    editor.flush().catch((error) => {
      if (!isSortroomError(error) || (error.kind !== "invalid" && error.kind !== "limit")) throw error;
      editor.retire();
      return editor.state().draft;
    });
  const undo = (draftId?: string) => () => call("undoDecision", { id: conversation.id, draftId });

  const reject = () =>
    settle(
      draft?.unfinished === "new" ? t("done.discarded") : t("done.rejected"),
      async (saved) => saved && call("rejectDraft", seen(saved)).then(() => undo(saved.id)),
      { save: saveWhatIsValid },
    );
  const close = () =>
    settle(t("done.closed"), () => call("closeConversation", here).then(() => undo()), {
      stay: false,
      save: saveWhatIsValid,
    });

  const settled = ["done", "automated", "history"].includes(conversation.place) && !draft;
  const closing = settled
    ? {
        reopen: here.latestMessageId
          ? { label: t("reopen"), icon: Undo2, run: () => view.follow(() => reopen.run(here)) }
          : undefined,
      }
    : { close: { label: t("closeLong"), icon: CircleCheck, shortcut: KEYS.close, run: close } };
  if (!draft && !writing) return closing;

  const discard = {
    label: draft?.status === "pending" && draft.runId ? t("reject") : t("discard"),
    icon: X,
    shortcut: KEYS.reject,
    run: reject,
  };
  if (draft?.status === "unknown") {
    // Either answer can be wrong for good, so neither has a key.
    const markSent = () =>
      settle(t("done.arrived"), () => call("markDraftSent", { ...seen(draft), undoable: true }).then(() => undo()), {
        stay: false,
      });
    return {
      ...closing,
      arrived: { label: t("arrived"), icon: CheckCheck, run: markSent },
      sendAgain: { label: t("sendAgain"), icon: RotateCw, run: () => approve() },
      reject: discard,
    };
  }
  if (view.writer) return { reject: discard, ...closing };
  const look =
    draft?.status === "failed"
      ? { label: t("retry"), icon: RotateCw }
      : draft && (draft.runId || draft.author.kind !== "person")
        ? { label: t("approve"), icon: Check }
        : { label: t("send"), icon: Send };
  const all = { label: t("approveAll"), icon: CheckCheck, shortcut: KEYS.approveAll, run: () => approve(open) };
  return {
    approve: { ...look, shortcut: KEYS.approve, run: () => approve() },
    approveAll: replying && open.length > 0 ? all : undefined,
    reject: draft && discard,
    ...closing,
  };
}
