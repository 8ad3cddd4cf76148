export * from "#features/inbox/operations/batch.ts";
export * from "#features/inbox/operations/colleagues.ts";
export * from "#features/inbox/operations/reruns.ts";
export * from "#features/inbox/operations/senders.ts";
export * from "#features/inbox/operations/snippets.ts";
export * from "#features/inbox/operations/team.ts";
