import type { Service } from "../service.ts";

export const noticesService: Service = {};
