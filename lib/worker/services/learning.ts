import type { Service } from "../service.ts";

export const learningService: Service = {};
