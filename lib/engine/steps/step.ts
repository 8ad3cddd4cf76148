import type { LucideIconData } from "@lucide/icons";
import type { z } from "zod";
import type { BusinessHours } from "#engine/calendar/calendar.ts";
import type { Route } from "#engine/decision/decide.ts";
import type { Asked, Reading } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Phrase, Say } from "#platform/base/phrase.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { TakeOver } from "./agent.ts";
import type { FieldType } from "./answer.ts";
import type { Change } from "./change.ts";
import type { Effect } from "./effect.ts";
import type { Ports, Row } from "./ports.ts";
import type { Flaw } from "./problems.ts";
import type { Triage } from "./triage.ts";

/** Cheapest first. */
export const RUNGS = ["rule", "learned", "model", "agent", "person"] as const;
export type Rung = (typeof RUNGS)[number];

export type Origin = "template" | "mail" | "lookup" | "model" | "person";

export interface Variable {
  value: string | number | boolean | Record<string, unknown> | unknown[];
  origin: Origin;
  /** A model picked it, but it stands in the mail letter for letter, so it may be a look-up key. */
  verbatim?: true;
  /** The fields on which the rows that a look-up found disagree. No step may decide or answer by one. */
  unclear?: string[];
  /** The ISO code, for an amount that named one. */
  currency?: string;
  /** The rows that a look-up chose among, the newest first. */
  candidates?: Row[];
  /** Nothing ties it to the sender: it is public, or it answers a request that might be about anyone. */
  unowned?: true;
  /** The keys by which a look-up found these rows of the sender's own. */
  confirms?: string[];
}

export type Variables = Record<string, Variable>;

export type DraftKind = "reply" | "forward" | "webhook";

/** What the approver should know about a draft. */
export interface DraftNotes {
  /** The agent's reason, in its own words. */
  reason?: string;
  sources?: { title: string; excerpt: string }[];
  /** `quote` is the part of the text in doubt. */
  warnings?: (Problem & { quote?: string })[];
  /** A model has suggested words for it, so any later wording may be the model's. */
  helped?: true;
  /** The keys of the templates that a joint reply holds. */
  templates?: string[];
  /** The stored secret that signs a webhook. */
  secret?: string;
  change?: Change;
}

/** A step says what to send. The engine picks a reply's recipient and headers; the outbox decides whether it may leave. */
export interface Proposal {
  kind: DraftKind;
  /** For a forward or a webhook. */
  to?: string;
  text: string;
  origins: Origin[];
  automatic: boolean;
  /** The values from the mail that the text repeats. */
  echoes?: string[];
  templateKey?: string;
  attachments?: string[];
  notes?: DraftNotes;
  /** From an agent that took over: the places of the requests that it left open, and whether its text is the whole reply. */
  coverage?: { leftOpen: number[]; replaces: boolean };
  /** The people's steps of the branches whose texts an agent was given. */
  followUps?: string[];
  /** A person must finish it. */
  partial?: boolean;
}

export type MailboxAction = { type: "label"; label: string } | { type: "move"; folder: string } | { type: "mark-read" };

/** What a step adds to the run's trace, however it ends. */
export interface Report {
  /** `rule` unless stated. */
  rung?: Rung;
  category?: string;
  /** Left out where it would say no more than the category does. */
  reading?: Reading;
  /** It asked whether the sender is upset. */
  heedsMood?: boolean;
  set?: Variables;
  usage?: Usage;
  /** Small JSON that explains the step, such as the keyword that matched. */
  detail?: Record<string, unknown>;
}

export type StepResult = Report &
  (
    | /** With a proposal, the run goes on once that has been sent. */
    { outcome: string; propose?: Proposal; triage?: Triage; action?: MailboxAction }
    | { handOver: Problem }
    | { end: true }
    | /** Call `work`, in a job. */ { work: true }
    | { wait: { until: number; onTime: string; onAnswer?: string } }
    | /** Wait for a person's decision, then call `work` again. */ { ask: Problem }
  );

export interface StepContext {
  /** The step's name in its flow. */
  step: string;
  /** The newest mail of the conversation. */
  mail: Mail;
  /** All that is unanswered, oldest first. It ends with `mail`. */
  unanswered: Mail[];
  mailbox: {
    address: string;
    senderName: string;
    /** The owner's note on how replies are worded. */
    style?: string;
    timeZone: string;
    businessHours: BusinessHours;
  };
  variables: Variables;
  /** The highest rung so far, the outcome that led here, and the way that the mail has come. */
  arrival: { rung: Rung; outcome: string | undefined; way?(): Passage[] };
  /** As the Sort steps so far have read the mail. */
  mood?(): Pick<Reading, "upset" | "urgent">;
  /** The one that this branch is to answer, where the mail makes several. */
  request?: Asked;
  takeOver?: TakeOver;
  /** Values that an agent has pointed at in the conversation, for a branch that it runs. */
  given?: Record<string, string>;
  /** A person is trying the flow by itself, so examples may stand in for a caller. */
  trying?: boolean;
  /** What a person asked for when they had the step redone. */
  note: string | undefined;
  /** When the mail is handled; in a replay, when it arrived. */
  now: number;
  ports: Ports;
}

/** One way out of a step. */
export interface Exit {
  outcome: string;
  /** Missing on a step's only way out. */
  label?: Phrase;
  /** Where in the step's settings the next step's name is kept. */
  path: (string | number)[];
  /** With no next step the run ends, or, if this is set, goes to a person for this reason. */
  unconnected?: Problem;
  /** On a step that sorts. Null is the exit for mail that fits none. */
  category?: string | null;
  /** The owner gives this category to the agent or to people, and its branch is not run. */
  route?: Route;
  /** No mail that a person wrote can take it. */
  onlyAutomated?: boolean;
  /** It is taken for a new mail, which no earlier reply has answered. */
  newMail?: boolean;
}

/** A step that a mail has passed, and how it left. */
export interface Passage {
  kind: StepKind;
  settings: Record<string, unknown>;
  exit: Exit;
  detail?: Record<string, unknown>;
}

/** A variable that a step may set. */
export interface Provided {
  name: string;
  /** The least trusted origin that it can have. */
  origin: Origin;
  /** The outcome on which it is not set. */
  except?: string;
  /** Its fields: a list, a table's columns, or whatever a server answers. A plain value has none. */
  fields?: string[] | { table: string } | "any";
  /** By the paths of its fields, as far as they are known. The empty path is the variable itself. */
  types?: Record<string, FieldType>;
  /** What people call its fields. */
  labels?: Record<string, Phrase>;
  /** It is made from the variables that its step uses, and is trusted no more than they are. */
  derived?: true;
}

/** What a variable or its field is sure to hold, if that is known. */
export type TypeAt = (path: string) => FieldType | "row" | undefined;

/** What a step sends to a server. */
export interface ServerRequest {
  url: string;
  method: string;
  body?: string;
  secret?: string;
  /** It does more than read. */
  changes?: boolean;
}

/** What must exist outside the flow for a step to work. */
interface Needs {
  model?: boolean;
  /** A Sort step before it. */
  sorting?: boolean;
  table?: { name: string; column?: string };
  secret?: { name: string; url: string };
  files?: string[];
  /** For fetching files, whose host is known only at run time. */
  fileSecrets?: string[];
  /** A connected shop, or a table of orders. */
  orders?: boolean;
  /** Colleagues, by their addresses. */
  people?: string[];
}

/** One definition feeds the palette, the form, validation and the engine. */
export interface StepKind<Settings = Record<string, unknown>> {
  kind: string;
  title: string;
  icon: LucideIconData;
  /** Its colour on the canvas. */
  tone: "decides" | "finds" | "template" | "model" | "agent" | "person" | "acts";
  /** What the palette says about it. */
  description?: string;
  /** Each setting is wrapped in `field`, which describes its place in the form. */
  settings: z.ZodType<Settings>;
  /** Settings for a new step. An address is left empty, so that mail never goes to a made-up one. */
  starting?(say: Say): Record<string, unknown>;
  exits(settings: Settings): Exit[];
  /** What it does, in one plain sentence. */
  summary(settings: Settings): Phrase;
  rungs(settings: Settings): Rung[];
  provides?(settings: Settings): Provided[];
  /** The values that may be `given` in place of those that it would find. */
  takes?(settings: Settings): string[];
  /** What it reads, as a tool for an agent, who gives a `key` in place of its one variable. */
  search?(settings: Settings): { keys: string[]; rows(key: string | undefined, context: StepContext): Promise<Row[]> };
  /** The variables that it reads, each as a name and its fields. */
  uses?(settings: Settings): string[][];
  /** They bar publishing. A stored version with one still runs, so the step must then hand its mail over. */
  flaws?(settings: Settings, typeAt: TypeAt): Flaw[];
  needs?(settings: Settings): Needs;
  /** What it would send, for the editor's test. */
  request?(settings: Settings, context: StepContext): ServerRequest | { missing: Problem };
  /** All that decides what its slow part is asked. While this is unchanged, a replay reuses the recorded answer. */
  question?(settings: Settings): unknown;
  /** What it does to the mail, for replay and saved cases to compare. Missing if it only decides or finds out. */
  effect?(settings: Settings): Effect;
  /** It picks a category. */
  sorts?: boolean;
  categories?(settings: Settings): Record<string, { description: string; keywords: string[] }>;
  /** What is tested for each exit, if the first that holds is taken. */
  tests?(settings: Settings): unknown[][];
  /** It ends the run with no reply. */
  closes?: boolean;
  /** What it finds can change while the mail does not. */
  readsOutside?: boolean;
  /** It ends the run with a person. */
  handsOver?: boolean;
  /** It can take over a mail that the branches do not answer in full. */
  takesOver?: boolean;
  /** A person's mail that passes it has got a reply. */
  answers?: "by-template" | "by-model";
  /** Mail comes in or goes out here when another flow calls this one. */
  border?: "in" | "out";
  /** True when a cycle through it cannot spin. */
  waits?: boolean;
  /** The quick part. It runs inside a transaction, so it must not touch the network. */
  run(settings: Settings, context: StepContext): StepResult | Promise<StepResult>;
  /**
   * The slow part, which a crash can repeat. A `SortroomError` of the kind `unavailable` makes the run
   * wait and retry; any other sends the mail to a person.
   */
  work?(settings: Settings, context: StepContext): Promise<StepResult>;
}

/** The variables as these steps have left them. */
export function variablesAfter(trace: Pick<Report, "set">[]): Variables {
  return Object.assign({}, ...trace.map(({ set }) => set));
}

export function defineStep<Settings>(kind: StepKind<Settings>): StepKind<Settings> {
  return kind;
}
