import type { Mail } from "../mail/mail.ts";
import type { AgentPort } from "./agent.ts";
import type { Rung, Usage } from "./step.ts";

/**
 * All that steps can do to the world. The worker binds them to one conversation's reply address, so a step cannot
 * ask about anybody else. A missing port is not available in this run: no model is set, or there is no database.
 */
export interface Ports {
  model?: ModelPort;
  agent?: AgentPort;
  learned?: LearnedPort;
  /** Whether this template, reached on this rung, was promoted to send itself. */
  earnedSending?(template: { step: string; templateKey: string; rung: Rung }): Promise<boolean>;
}

export interface Question {
  step: string;
  categories: { name: string; description: string }[];
  /** Oldest first. */
  mails: Mail[];
}

export interface ModelPort {
  /** One call. The category is null for "none of these". */
  classify(question: Question): Promise<{ category: string | null; usage: Usage }>;
}

export interface LearnedPort {
  /** Undefined when it abstains, or wants this mail audited; which it can do only if a model is there to ask. */
  guess(
    question: Question,
    canAudit: boolean,
  ): Promise<{ category: string | null; detail: Record<string, unknown> } | undefined>;
  /** Tells it what the model answered. */
  learn(question: Question, category: string | null): Promise<void>;
}
