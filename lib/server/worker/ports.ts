import { KEPT_FROM_MODELS, senderRuleFor } from "#core/conversations/sender-rules.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { withoutModels } from "#engine/flow/paid-work.ts";
import type { Ports } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import { HOOKS } from "./hooks.ts";

export function portsFor(store: Store): PortsFor {
  return async (scope) => {
    const ports: Ports = {};
    for (const hooks of HOOKS) if (hooks.ports) Object.assign(ports, await hooks.ports(store, scope));
    if (!ports.model && !ports.agent) return ports;
    const { noModel } = await senderRuleFor(store, scope.mailbox.id, scope.address);
    return noModel ? withoutModels(ports, KEPT_FROM_MODELS) : ports;
  };
}
