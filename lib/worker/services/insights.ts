import type { Service } from "../service.ts";

export const insightsService: Service = {};
