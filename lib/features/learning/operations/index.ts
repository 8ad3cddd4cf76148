export * from "./correct.ts";
export * from "./examples.ts";
