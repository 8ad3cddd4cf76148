export * from "./batch.ts";
export * from "./colleagues.ts";
export * from "./conversations.ts";
export * from "./reruns.ts";
export * from "./senders.ts";
export * from "./snippets.ts";
