import { type OutputOf, useOperation } from "@/app/_client/index.ts";

export type Import = OutputOf<"listHistoryImports">["items"][number];

/** Each mailbox's latest import. */
export const useImports = (refetchInterval?: number) =>
  useOperation("listHistoryImports", {}, { live: ["progress"], refetchInterval }).data?.items;

/** It asks now and then as well, since an upload that died with its process says nothing more. */
export const useImport = (mailboxId: string) => useImports(30_000)?.find((one) => one.mailboxId === mailboxId);
