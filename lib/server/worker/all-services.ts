import type { Service } from "#core/operations/service.ts";
import { coreService } from "#core/service.ts";
import { agentService } from "#features/agent/service.ts";
import { autoSendService } from "#features/auto-send/service.ts";
import { evalsService } from "#features/evals/service.ts";
import { historyService } from "#features/history/service.ts";
import { inboxService } from "#features/inbox/service.ts";
import { learningService } from "#features/learning/service.ts";
import { modelsService } from "#features/models/service.ts";
import { noticesService } from "#features/notices/service.ts";
import { dataService } from "#features/privacy/service.ts";
import { proposalsService } from "#features/proposals/service.ts";
import { replayService } from "#features/replay/service.ts";
import { reportsService } from "#features/reports/service.ts";
import { tablesService } from "#features/tables/service.ts";
import { tracingService } from "#features/tracing/service.ts";

const FEATURES = [
  modelsService,
  agentService,
  learningService,
  tablesService,
  inboxService,
  historyService,
  replayService,
  evalsService,
  reportsService,
  autoSendService,
  proposalsService,
  noticesService,
  dataService,
  tracingService,
];

export const SERVICES: Service[] = [coreService(FEATURES), ...FEATURES];
