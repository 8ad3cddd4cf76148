import type { Service } from "../service.ts";

export const modelsService: Service = {};
