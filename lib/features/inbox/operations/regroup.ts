import { z } from "zod";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversationsById } from "#core/conversations/rows.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { conflict, invalid } from "#platform/base/errors.ts";
import { merge } from "../regroup/merge.ts";
import { split } from "../regroup/split.ts";
import { shownConversation, visibleConversation } from "./views.ts";

const pair = z.object({ id: z.string(), otherId: z.string() });

export const mergeConversations = defineOperation({
  title: "Conversations merged",
  summary:
    "Moves another conversation with the same address and mailbox into this one, and removes it. If both were open, their unsent replies become stale and a person answers the two together.",
  scope: "approve",
  route: "POST /conversations/:id/merge",
  input: pair,
  audit: ({ id, otherId }) => ({ id, conversationId: otherId }),
  async run({ id, otherId }, call) {
    await visibleConversation(otherId, call);
    await merge(call.store, await visibleConversation(id, call), otherId, call.author);
    return shownConversation(id, call);
  },
});

export const splitConversation = defineOperation({
  title: "Conversation split",
  summary: "Moves received mails, with the answers to them, into a new conversation, which it returns.",
  scope: "approve",
  route: "POST /conversations/:id/split",
  input: z.object({ id: z.string(), messageIds: z.array(z.string()).min(1).max(1000) }),
  audit: ({ id }) => ({ id }),
  async run({ id, messageIds }, call) {
    const conversation = await visibleConversation(id, call);
    return shownConversation(await split(call.store, conversation, messageIds, call.author), call);
  },
});

export const linkConversations = defineOperation({
  title: "Conversations linked or unlinked",
  summary:
    "Shows two conversations to people side by side, whatever their addresses, or stops that. No reply, quote, look-up or model crosses a link.",
  scope: "approve",
  route: "PUT /conversations/:id/link",
  input: pair.extend({ linked: z.boolean().default(true) }),
  audit: ({ id, otherId, linked }) => ({ id, conversationId: otherId, on: linked }),
  async run({ id, otherId, linked }, call) {
    const { store } = call;
    if (id === otherId) throw invalid("link-to-itself", "A conversation cannot be linked to itself.", "Pick another.");
    const both = [await visibleConversation(otherId, call), await visibleConversation(id, call)];
    const holders = both.filter(({ linkedTo }) => linkedTo === id || linkedTo === otherId);
    if (!linked) await applyEvent(store, holders, { type: "linked", to: null });
    else if (holders.length === 0) {
      const taken = await conversationsById(
        store,
        both.flatMap(({ linkedTo }) => linkedTo ?? []),
      );
      const free = both.find(({ linkedTo }) => !taken.has(linkedTo ?? ""));
      if (!free)
        throw conflict(
          "both-linked",
          "Each of the two is already linked to another conversation.",
          "Unlink one of them first.",
        );
      await applyEvent(store, free, { type: "linked", to: free.id === id ? otherId : id });
    }
    return { linked };
  },
});
