import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Config } from "#platform/base/config.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { type Issue, sentencesWithPaths } from "#platform/base/issues.ts";
import { validate } from "#platform/base/validate.ts";

export const serverName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d-]{0,23}$/, "Use up to 24 letters, digits and dashes, as in shop");

const command = z.object({
  command: z.string().trim().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  cwd: z.string().optional(),
});

const file = z.object({ mcpServers: z.record(serverName, command) });

export function configPath({ env, dataDir }: Config): string {
  return resolve(env.SORTROOM_MCP_CONFIG || join(dataDir, "mcp.json"));
}

/** Servers that are programs come only from this file, so that no login can run a command on the machine. */
export function commandServers(config: Config): Map<string, z.output<typeof command>> {
  const path = configPath(config);
  if (!existsSync(path) && !config.env.SORTROOM_MCP_CONFIG) return new Map();
  const checked = validate(file, readJson(path));
  if (checked.issues) throw unusable(path, sentencesWithPaths(checked.issues), checked.issues);
  return new Map(Object.entries(checked.data.mcpServers));
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    // The parser's own message quotes the file, which holds keys.
    const notJson = "It is not plain JSON in UTF-8, with no comments or trailing commas.";
    throw unusable(path, error instanceof SyntaxError ? notJson : "It cannot be opened.");
  }
}

function unusable(path: string, details: string, issues?: Issue[]): SortroomError {
  return new SortroomError("invalid", {
    code: "bad-mcp-config",
    message: `${path} cannot be used. ${details}`,
    remedy:
      'Write it like {"mcpServers": {"name": {"command": "…", "args": []}}}. Servers with a URL are added in Settings.',
    values: { path, details },
    issues,
  });
}
