export * from "./audit.ts";
export * from "./own.ts";
export * from "./people.ts";
