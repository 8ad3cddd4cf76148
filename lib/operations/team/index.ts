export * from "./batch.ts";
export * from "./colleagues.ts";
export * from "./conversations.ts";
export * from "./senders.ts";
export * from "./snippets.ts";
