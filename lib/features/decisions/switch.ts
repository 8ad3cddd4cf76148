import type { Route } from "#engine/decision/decide.ts";
import { requireOwnStep } from "#engine/flow/calls.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { mergeFlows } from "#engine/flow/merge.ts";
import { withValue } from "#engine/flow/settings.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { publishFlow } from "#features/flows/publish.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import type { Obstacle, Setting } from "./topics.ts";

/** Publishes the live flow with this one change. The draft gets it too, and keeps its other edits unpublished. */
export async function publishSwitch(
  store: Store,
  { flowId, definition: live }: { flowId: string; definition: Flow },
  { step, category, byBranch, obstacles }: Setting & { category: string },
  route: Route,
  author: Author,
): Promise<number> {
  requireOwnStep(live, step);
  const obstacle = obstacles[route];
  if (obstacle) throw new SortroomError("conflict", obstacleProblem(obstacle, category));
  const path = ["steps", step, "categories", category, "route"];
  // A branch that leads there anyway runs, with its tags and its note.
  const switched = keepHandOver(live, withValue(live, path, route === byBranch ? undefined : route));
  const draft = await currentDraft(store, flowId);
  if (mergeFlows(live, draft.definition, switched, author.name).conflicts.length > 0) {
    const { name } = draft.editors[step]?.at(-1) ?? draft.author;
    throw new SortroomError("conflict", {
      code: "topic-being-edited",
      message: `${name} has unpublished changes to "${category}", which this would undo.`,
      remedy: "Publish or discard them in the editor, then try again.",
      values: { name, category },
    });
  }
  // Switching back must not hold the other topics' replies, as a rollback would.
  return (await publishFlow(store, flowId, switched, author, { forward: true })).number;
}

function obstacleProblem(obstacle: Obstacle, category: string): Problem {
  const values = { category };
  if (obstacle === "no-branch") {
    return {
      code: "topic-without-branch",
      message: `"${category}" has no branch that answers its mail.`,
      remedy: "Give it a reply, or “No reply needed”, in the editor.",
      values,
    };
  }
  if (obstacle === "no-agent") {
    return {
      code: "topic-without-agent",
      message: `The flow has no agent that could take "${category}".`,
      remedy: "Connect the Sort step's Otherwise to an Agent step, and publish that.",
      values,
    };
  }
  return {
    code: "topic-without-model",
    message: `The agent needs a model to take "${category}", and none is set.`,
    remedy: "Connect one in Settings.",
    values,
  };
}
