import type { Service } from "../service.ts";

export const lookupsService: Service = {};
