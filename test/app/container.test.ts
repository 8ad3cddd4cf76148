import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectionFor } from "#platform/models/connection.ts";
import { startApi } from "../support/api.ts";

const read = (file) => readFileSync(join(import.meta.dirname, "../..", file), "utf8");
const DOCKERFILE = read("Dockerfile");

test("the image's health check passes while a mailbox does not sync", async () => {
  const anybody = (await startApi()).client();
  const [, checked] = DOCKERFILE.match(/fetch\('(.*?)'\)/);
  expect([(await anybody.get(checked)).status, (await anybody.get("/api/health")).status]).toEqual([200, 503]);
});

test("in the image, Ollama is looked for on the host, and the model form is told so", async () => {
  const [, OLLAMA_BASE_URL] = DOCKERFILE.match(/^ENV OLLAMA_BASE_URL=(.*)/m);
  const { baseUrl, local } = connectionFor({ name: "ollama:qwen3:8b" }, { OLLAMA_BASE_URL });
  expect(local).toBe(true);
  expect(read("compose.yaml")).toContain(`${new URL(baseUrl).hostname}:host-gateway`);
  const app = await startApi({ env: { OLLAMA_BASE_URL } });
  expect((await app.call("getModel")).ollamaUrl).toBe(baseUrl);
});
