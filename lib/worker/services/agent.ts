import type { Service } from "../service.ts";

export const agentService: Service = {};
