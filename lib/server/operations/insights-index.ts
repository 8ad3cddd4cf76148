export * from "#features/auto-send/operations.ts";
export * from "#features/proposals/operations/proposals.ts";
export * from "#features/reports/operations.ts";
