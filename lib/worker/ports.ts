import type { Problem } from "../base/errors.ts";
import { senderRuleFor } from "../db/sender-rules.ts";
import type { Store } from "../db/store.ts";
import { withoutModels } from "../flow/paid-work.ts";
import type { PortsFor } from "../runs/scope.ts";
import type { Ports } from "../steps/ports.ts";
import { SERVICES } from "./all-services.ts";

export function portsFor(store: Store): PortsFor {
  return async (scope) => {
    const ports: Ports = {};
    for (const service of SERVICES) if (service.ports) Object.assign(ports, await service.ports(store, scope));
    if (!ports.model && !ports.agent) return ports;
    const { noModel } = await senderRuleFor(store, scope.mailbox.id, scope.address);
    return noModel ? withoutModels(ports, KEPT_FROM_MODELS) : ports;
  };
}

const KEPT_FROM_MODELS: Problem = {
  code: "sender-no-model",
  message: "This sender's mail is never shown to a model.",
  remedy: "Write the reply yourself.",
};
