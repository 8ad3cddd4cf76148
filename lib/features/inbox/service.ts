import type { Service } from "#core/operations/service.ts";
import { carryOutHeld, decisionDue } from "./held-decisions.ts";

export const inboxService: Service = { jobs: (store) => [decisionDue.handledBy((held) => carryOutHeld(store, held))] };
