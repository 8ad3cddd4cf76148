import { z } from "zod";
import { rejectProposal } from "#core/conversations/by-hand.ts";
import { draftById } from "#core/conversations/rows.ts";
import { type Call, defineOperation, requireVisible } from "#core/operations/operation.ts";
import * as outbox from "#core/outbox/decide.ts";
import { reviseDraft } from "#core/outbox/revise.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { decideNow, makeDecision } from "../held-decisions.ts";
import { checkedEdit, mailFields } from "./mail-fields.ts";

export const undoable = z
  .boolean()
  .optional()
  .describe("Checks the decision now and carries it out in five seconds, until when it can be undone");
export const seenDraft = z.object({
  id: z.string(),
  revision: z.int().describe("The revision that you read"),
});

const approvedDraft = seenDraft.extend({
  settles: z
    .array(z.int().min(0))
    .max(100)
    .optional()
    .describe("The places, among the decision's `requests`, of the open ones that this text answers"),
});

/** A decision on one revision of a draft. It fails with 409 if the draft has changed or is already decided. */
function decision<Output>(
  verb: string,
  summary: string,
  decide: (draft: z.output<typeof approvedDraft>, call: Call) => Promise<Output>,
) {
  return defineOperation({
    summary,
    scope: "approve",
    route: `POST /drafts/:id/${verb}`,
    input: (verb === "approve" || verb === "retry" ? approvedDraft : seenDraft) as typeof approvedDraft,
    audit: (input) => input,
    async run(input, call) {
      requireVisible(call.actor, await draftById(call.store, input.id), "draft");
      return decide(input, call);
    },
  });
}

/** Only someone at a page can press undo. */
export const undoTime = ({ actor }: Call) => (actor.kind === "person" ? outbox.UNDO_MS : 0);

export const approveDraft = decision(
  "approve",
  "Approves this revision. It is not sent yet: its status becomes `sent` when the server accepts it.",
  (draft, call) => outbox.approveDraft(call.store, draft, call.author, undoTime(call)),
);

export const undoApproval = decision("undo", "Takes back an approval, if sending has not begun.", (draft, { store }) =>
  outbox.undoApproval(store, draft),
);

export const rejectDraft = decision("reject", "Rejects a draft. Its mail goes to a person.", async (seen, call) => {
  const { store, author: by } = call;
  return decideNow(store, await draftById(store, seen.id), by, () => rejectProposal(store, seen, by));
});

export const retryDraft = decision(
  "retry",
  "Approves a failed or unknown send again. If an unknown one did arrive, it arrives twice.",
  (draft, call) => outbox.retryDraft(call.store, draft, call.author, undoTime(call)),
);

export const markDraftSent = defineOperation({
  summary:
    "Records that a send whose outcome was unknown did arrive, or that a request which changes something is done, and lets its flow go on.",
  scope: "approve",
  route: "POST /drafts/:id/mark-sent",
  input: seenDraft.extend({
    undoable,
    answer: z
      .record(z.string(), z.string().max(10_000))
      .optional()
      .describe("In place of a request's answer: a value for each path in the draft's `notes.change.needs`"),
  }),
  audit: ({ id, revision }) => ({ id, revision }),
  async run({ undoable, ...seen }, { store, actor, author }) {
    const draft = requireVisible(actor, await draftById(store, seen.id), "draft");
    await makeDecision(store, draft, { type: "mark-sent", ...seen }, { by: author, undoable });
    return draftById(store, seen.id);
  },
});

export const editDraft = defineOperation({
  summary: "Saves a new revision of a draft. It is not sent, and waits for approval unless it is `unfinished`.",
  scope: "draft",
  route: "PUT /drafts/:id",
  largeBody: true,
  input: seenDraft.extend(mailFields),
  async run({ id, revision, ...given }, call) {
    const { store, actor, author } = call;
    const draft = requireVisible(actor, await draftById(store, id), "draft");
    const readdressed = (given.to ?? draft.to) !== draft.to || given.cc?.length || given.bcc?.length;
    if (draft.kind === "webhook" && readdressed) {
      throw new SortroomError("invalid", {
        code: "webhook-recipients",
        message: "A webhook goes only to the URL that its flow names.",
        remedy: "Change that in the flow.",
      });
    }
    return reviseDraft(store, { id, revision }, await checkedEdit(given, call, draft), author);
  },
});
