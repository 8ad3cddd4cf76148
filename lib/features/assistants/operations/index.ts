export * from "./connections.ts";
export * from "./consent.ts";
export * from "./flows.ts";
export * from "./onboarding.ts";
export * from "./replies.ts";
