export * from "./memory.ts";
export * from "./requests.ts";
export * from "./skills.ts";
export * from "./timeline.ts";
export * from "./tool-servers.ts";
