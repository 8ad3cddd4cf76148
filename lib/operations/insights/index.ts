export * from "./earned.ts";
export * from "./report.ts";
