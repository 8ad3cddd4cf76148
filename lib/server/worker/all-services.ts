import type { Service } from "#core/operations/service.ts";
import { agentService } from "#features/agent/service.ts";
import { learningService } from "#features/learning/service.ts";
import { modelsService } from "#features/models/service.ts";
import { noticesService } from "#features/notices/service.ts";
import { dataService } from "#features/privacy/service.ts";
import { lookupsService } from "#features/tables/service.ts";
import { tracingService } from "#features/tracing/service.ts";
import { insightsService } from "./insights-service.ts";

export const SERVICES: Service[] = [
  modelsService,
  agentService,
  learningService,
  lookupsService,
  insightsService,
  noticesService,
  dataService,
  tracingService,
];
