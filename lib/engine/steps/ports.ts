import type { z } from "zod";
import type { Reading } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { AgentPort } from "./agent.ts";
import type { Lines } from "./cells.ts";
import type { StoredFile } from "./change.ts";
import type { OrdersPort } from "./order-fields.ts";
import type { StepContext, Variables } from "./step.ts";

/**
 * All that steps can do to the world. The worker binds them to one conversation's reply address, so a step cannot
 * ask about anybody else. A missing port is not available in this run: no model is set, or there is no database.
 */
export interface Ports {
  model?: ModelPort;
  agent?: AgentPort;
  learned?: LearnedPort;
  lookup?: LookupPort;
  attachments?: AttachmentPort;
  /** Whether any mail but these was exchanged with the reply address up to that time. */
  wroteBefore?(mails: Mail[], time: number): Promise<boolean>;
  conversation?: ConversationPort;
  /** Fetches or decodes files for a reply to attach, and returns their ids. */
  keepFiles?(wanted: WantedFile[]): Promise<string[]>;
  /** Whether this template was promoted to send itself to mail that comes this way. */
  earnedSending?(
    templateKey: string,
    context: Pick<StepContext, "arrival" | "unanswered" | "mood" | "request">,
  ): Promise<boolean>;
}

export interface WantedFile {
  /** A web address, base64, or a file that came in an answer. */
  source: string | StoredFile;
  name: string;
  secret?: string;
}

export interface AttachmentPort {
  /** The text of each PDF and text attachment. It throws for one that cannot be read. */
  read(mail: Mail): Promise<Lines[]>;
  /** A dry run holds no transaction, so its quick part may read too. A replay then takes that for no paid call. */
  atOnce: boolean;
}

export interface ConversationPort {
  /** Whether we had written in it before this mail came. */
  hasWritten(): Promise<boolean>;
  /** The values that the runs for its earlier mails found. The newest counts. */
  foundEarlier(): Promise<Variables>;
}

/** How sure a rung below the model must be. */
export type Care = "thrifty" | "balanced" | "careful" | "always-ask";

export interface Question {
  step: string;
  categories: { name: string; description: string }[];
  /** Oldest first. */
  mails: Mail[];
  care: Care;
  /** The keyword in the mails, if it is of one category alone. */
  keyword?: { category: string; keyword: string };
}

export interface ModelPort {
  /** One call. */
  classify(question: Question): Promise<{ reading: Reading; usage: Usage }>;
  /** One call with a structured answer. */
  ask<Answer>(request: ModelRequest<Answer>): Promise<{ answer: Answer; usage: Usage }>;
}

interface ModelRequest<Answer> {
  step: string;
  purpose: "extract" | "write";
  /** The system prompt. It holds nothing from the mail. */
  instructions: string;
  mails: Mail[];
  /** Data to go with the mail. */
  facts?: Record<string, unknown>;
  schema: z.ZodType<Answer>;
}

export type Row = Record<string, unknown>;

export interface HttpLookup {
  url: string;
  method: "GET" | "POST";
  /** JSON text. */
  body?: string;
  secret?: string;
  resultField?: string;
  /** Null declares the answer public. */
  addressField: string | null;
}

/** It returns only rows that belong to the reply address or were declared public, from sources that serve the mailbox. */
export interface LookupPort {
  /** With no `where`, all of this correspondent's rows. */
  table(name: string, where?: { column: string; key: string }): Promise<Row[]>;
  http(request: HttpLookup): Promise<Row[]>;
  orders?: OrdersPort;
  /** The keys of this correspondent's own rows, in the columns where the flow looks the variable up. */
  ownKeys?(variable: string): Promise<string[]>;
}

export interface LearnedPort {
  /**
   * The category of a mail that asks for that alone: by its keyword (the rung `rule`), if that has earned it, or by what
   * was learned. Undefined when it abstains, or wants this mail audited; which it can do only if a model is there to ask.
   */
  guess(
    question: Question,
    canAudit: boolean,
  ): Promise<{ category: string | null; rung: "rule" | "learned"; detail: Record<string, unknown> } | undefined>;
  /** The same, where more time, in a job, may settle what `guess` could not. */
  guessSlowly?: LearnedPort["guess"];
  /** Tells it what the model answered. */
  learn(question: Question, reading: Reading): Promise<void>;
}
