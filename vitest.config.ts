import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const postgres = process.env.TEST_DATABASE_URL;
const common = {
  // Limits are for what hangs. A slow machine must not reach them.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000 } },
  // Loading the back end takes longer than most files' tests, so a worker keeps its modules. `vi.mock` will not work.
  isolate: false,
  restoreMocks: true,
  fsModuleCache: true,
};

export default defineConfig({
  test: {
    // Most tests spend their time waiting for a server or a timer.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: "sqlite",
          include: ["test/**/*.test.ts"],
          exclude: ["test/postgres/**"],
          env: { DATABASE_URL: "" },
          ...common,
        },
      },
      ...(postgres
        ? [
            {
              test: {
                name: "postgres",
                include: ["test/{app,postgres}/**/*.test.ts"],
                // These are slow, and about something other than the database.
                exclude: ["test/app/{agent-providers,deadly-mail,mailbox-clock,request-limits,starters}.test.ts"],
                env: { DATABASE_URL: postgres },
                globalSetup: "test/support/postgres-run.ts",
                ...common,
              },
            },
          ]
        : []),
    ],
  },
});
