export * from "./http.ts";
export * from "./tables.ts";
