export * from "./model.ts";
export * from "./spending.ts";
