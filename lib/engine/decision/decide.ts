import type { Problem } from "#platform/base/errors.ts";
import type { Asked, Reading } from "./reading.ts";

export const ROUTES = ["workflow", "agent", "person"] as const;
export type Route = (typeof ROUTES)[number];

/** Why a request's branch did not answer it. */
export type Gap =
  | "no-branch"
  /** A value or a row is missing, or there are several. */
  | "lacks-data"
  /** Its template has gone out before. */
  | "written-back"
  /** The owner's switch, or a connection, gives it to the agent. */
  | "for-agent"
  | "for-people"
  /** Its branch waits before it answers, which would hold up the other answers. */
  | "waits"
  | "failed";

const ONLY_FOR_PEOPLE: Gap[] = ["for-people", "waits", "failed"];

/** What became of a request in its branch. */
type Result = { status: "answered" | "closed" } | { status: "open"; gap: Gap; problem?: Problem };

/** `leftOpen` holds the places of the requests that the agent did not answer. With `replaces`, its text is the only one. */
export type AgentResult =
  { status: "answered"; leftOpen: number[]; replaces?: boolean } | { status: "absent" | "gave-up" | "untried" };

export interface Situation extends Omit<Reading, "requests"> {
  /** `settled`: a person has seen to it. `sent`: its answer has gone, so the agent's text cannot replace that. */
  requests: (Asked & Result & { settled?: boolean; sent?: boolean })[];
  /** An `if` step asked whether they are upset, so the flow has its own way with that. */
  moodHeeded?: boolean;
  /** A person gave the mail to the agent. */
  agentWanted?: boolean;
  agent: AgentResult;
}

export interface DecidedRequest extends Asked {
  /** `closed` is a branch that ends with no reply; `settled`, an open request that a person has seen to. */
  status: "answered" | "closed" | "open" | "settled";
  by?: "workflow" | "agent";
  gap?: Gap;
  problem?: Problem;
}

/** The record that the inbox, replay, evals and reports all read. */
export interface Decision extends Omit<Reading, "requests"> {
  route: Route;
  /** Why the workflow is enough, or why it is not. */
  cause: "one-request" | "several-requests" | "no-reply-needed" | "upset" | "agent-wanted" | Gap;
  /** Why a person has what would have gone to the agent. */
  agent?: "absent" | "gave-up" | "left-open";
  requests: DecidedRequest[];
}

/** A workflow is enough only when it answers all that a mail asks. */
export function decide({ requests, moodHeeded, agentWanted, agent, ...reading }: Situation): Decision {
  const gaps = requests.flatMap((request) => (request.status === "open" ? request.gap : []));
  const forPeople = gaps.find((gap) => ONLY_FOR_PEOPLE.includes(gap));
  const upset = reading.upset && !moodHeeded ? "upset" : undefined;
  const cause = agentWanted ? "agent-wanted" : (forPeople ?? gaps[0] ?? upset);
  const decided = requests.map(({ settled, sent, ...request }, place): DecidedRequest => {
    const replaced = agent.status === "answered" && agent.replaces && !sent;
    if (request.status === "closed") return request;
    if (request.status === "answered" && !replaced) return { ...request, by: "workflow" };
    if (agent.status === "answered" && !agent.leftOpen.includes(place))
      return { ...request, status: "answered", by: "agent" };
    return { ...request, status: settled ? "settled" : "open" };
  });
  const known = { ...reading, requests: decided };

  if (!cause) return { route: "workflow", cause: sufficiency(requests), ...known };
  if (cause === forPeople) return { route: "person", cause, ...known };
  if (agent.status === "absent" || agent.status === "gave-up")
    return { route: "person", cause, agent: agent.status, ...known };
  if (agent.status === "answered" && decided.some(({ status }) => status === "open" || status === "settled"))
    return { route: "person", cause, agent: "left-open", ...known };
  return { route: "agent", cause, ...known };
}

function sufficiency(requests: Situation["requests"]) {
  if (requests.every(({ status }) => status === "closed")) return "no-reply-needed";
  return requests.length > 1 ? "several-requests" : "one-request";
}

export const openRequests = ({ requests }: Decision) => requests.filter(({ status }) => status === "open");
