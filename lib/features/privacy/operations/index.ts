export * from "./correspondents.ts";
export * from "./policy.ts";
