import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { backupFolder } from "#platform/db/backup/folder.ts";
import type { Store } from "#platform/db/store.ts";
import { backUpNow, backupState, listBackups } from "../backups.ts";
import { dataPolicy, policyFields } from "../policy.ts";

async function stateOf(store: Store) {
  const { problem } = await backupState.get(store);
  return {
    policy: await dataPolicy.get(store),
    folder: backupFolder(store.config),
    backups: await listBackups(store),
    problem: store.condition.problem() ?? problem,
  };
}

export const getDataPolicy = defineOperation({
  summary: "The backup schedule, the backups on this machine, and the retention periods.",
  scope: "admin",
  route: "GET /data-policy",
  input: z.object({}),
  run: (_input, { store }) => stateOf(store),
});

export const setDataPolicy = defineOperation({
  title: "Backups or retention changed",
  summary:
    "Changes the backup schedule or the retention periods. What is older than a new period goes within the hour.",
  scope: "admin",
  route: "PUT /data-policy",
  input: policyFields.partial(),
  audit: (changes) => changes,
  async run(changes, { store }) {
    await dataPolicy.set(store, { ...(await dataPolicy.get(store)), ...changes });
    return stateOf(store);
  },
});

export const makeBackup = defineOperation({
  title: "Backup made",
  summary: "Writes a backup into the backup folder, and answers once it is whole.",
  scope: "admin",
  route: "POST /backups",
  input: z.object({}),
  audit: () => ({}),
  async run(_input, { store }) {
    await backUpNow(store);
    return stateOf(store);
  },
});
