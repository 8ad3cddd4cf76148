export * from "./earned.ts";
export * from "./proposals.ts";
export * from "./report.ts";
