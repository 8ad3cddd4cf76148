import type { Service } from "../service.ts";

export const dataService: Service = {};
