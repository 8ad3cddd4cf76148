import type { Mail } from "#engine/mail/mail.ts";
import type { Ports } from "#engine/steps/ports.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import type { RunState } from "./run-state.ts";

/** In one mailbox within a day. */
export const MOST_PAID_MAILS_PER_SENDER = 20;

/** The ports that a run may use. A flood pays for no model, unless a person asks for it. */
export function affordablePorts(ports: Ports, mail: Mail, { byPerson, paidBefore = 0 }: RunState): Ports {
  if (byPerson) return ports;
  if (mail.spam) return withoutModels(ports, SPAM);
  return paidBefore < MOST_PAID_MAILS_PER_SENDER ? ports : withoutModels(ports, CAPPED);
}

/** The ports stay, and refuse: with none, `classify` would take "otherwise", which may send a reply. */
export function withoutModels(ports: Ports, why: Problem): Ports {
  const refuse = async () => {
    throw new SortroomError("forbidden", why);
  };
  const refusing = <Port extends object>(port: Port | undefined) =>
    port && new Proxy(port, { get: (_port, name) => (name in port ? refuse : undefined) });
  return { ...ports, model: refusing(ports.model), agent: refusing(ports.agent) };
}

const SPAM: Problem = {
  code: "spam-no-model",
  message: "Your mail server marked it as spam, so no model was asked.",
  remedy: "Close it or block the sender. If it is real, redo it.",
};
const CAPPED: Problem = {
  code: "sender-capped",
  message: `${MOST_PAID_MAILS_PER_SENDER} mails from this sender went to a model within a day, so this one did not.`,
  remedy: "Redo it, or block the sender. If it is your contact form, list it in the mailbox's settings.",
  values: { most: MOST_PAID_MAILS_PER_SENDER },
};
