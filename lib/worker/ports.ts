import { SortroomError } from "../base/errors.ts";
import { senderRuleFor } from "../db/sender-rules.ts";
import type { Store } from "../db/store.ts";
import type { PortsFor } from "../runs/scope.ts";
import type { Ports } from "../steps/ports.ts";
import { SERVICES } from "./all-services.ts";

export function portsFor(store: Store): PortsFor {
  return async (scope) => {
    const ports: Ports = {};
    for (const service of SERVICES) if (service.ports) Object.assign(ports, await service.ports(store, scope));
    if (!ports.model && !ports.agent) return ports;
    const { noModel } = await senderRuleFor(store, scope.mailbox.id, scope.address);
    // The ports stay, and refuse: with none, `classify` would take "otherwise", which may send a reply.
    return noModel
      ? { ...ports, model: ports.model && refusing(ports.model), agent: ports.agent && refusing(ports.agent) }
      : ports;
  };
}

function refusing<Port extends object>(port: Port): Port {
  const refuse = async () => {
    throw new SortroomError("forbidden", {
      code: "sender-no-model",
      message: "This sender's mail is never shown to a model.",
      remedy: "Write the reply yourself.",
    });
  };
  return new Proxy(port, { get: (_port, name) => (name in port ? refuse : undefined) });
}
