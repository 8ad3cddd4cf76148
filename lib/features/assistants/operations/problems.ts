import { type ErrorKind, SortroomError } from "#platform/base/errors.ts";

/** Only assistants read these, so they have no Czech. */
const PROBLEMS = {
  "newer-mail": ["conflict", "That is not the conversation's newest mail.", "Read the conversation again."],
  "person-edited": ["conflict", "A person has written in this draft.", "Offer them your wording in the chat."],
  "draft-unread": [
    "conflict",
    "A draft already waits here.",
    "Read the conversation, and name that draft to replace it.",
  ],
  "automated-mail": ["forbidden", "This mail is automated, so only a person can answer it.", "Tell the person."],
  "run-under-way": ["conflict", "The flow is still at work on this conversation.", "Try later, or tell the person."],
  "person-removed": ["conflict", "A person has just removed one of these steps.", "Leave it out, or ask them."],
  "flow-revision": ["conflict", "Changing a flow takes the revision that you read.", "Read the flow again."],
  "flow-too-large": ["invalid", "The flow would be over 2 MB, or nested too deeply.", "Make it smaller."],
  "too-many-flows": ["limit", "Too many new flows wait for review.", "Ask the person to publish or delete some."],
} satisfies Record<string, [ErrorKind, message: string, remedy: string]>;

export function assistantError(code: keyof typeof PROBLEMS): SortroomError {
  const [kind, message, remedy] = PROBLEMS[code];
  return new SortroomError(kind, { code, message, remedy: `Nothing was saved. ${remedy}` });
}
