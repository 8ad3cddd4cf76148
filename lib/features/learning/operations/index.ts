export * from "./correct.ts";
export * from "./examples.ts";
export * from "./keywords.ts";
