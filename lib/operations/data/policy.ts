import { z } from "zod";
import { backUpNow, backupState, listBackups } from "../../data/backups.ts";
import { dataPolicy, policyFields } from "../../data/policy.ts";
import { backupFolder } from "../../db/backup/folder.ts";
import type { Store } from "../../db/store.ts";
import { defineOperation } from "../operation.ts";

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
