export * from "./batch.ts";
export * from "./colleagues.ts";
export * from "./conversations.ts";
export * from "./senders.ts";
export { setSenderRule } from "./senders.ts";
export * from "./snippets.ts";
