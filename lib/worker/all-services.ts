import type { Service } from "./service.ts";
import { agentService } from "./services/agent.ts";
import { dataService } from "./services/data.ts";
import { insightsService } from "./services/insights.ts";
import { learningService } from "./services/learning.ts";
import { lookupsService } from "./services/lookups.ts";
import { modelsService } from "./services/models.ts";
import { noticesService } from "./services/notices.ts";

import { tracingService } from "./services/tracing.ts";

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
