import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Config } from "../../base/config.ts";
import { SortroomError } from "../../base/errors.ts";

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
  try {
    return new Map(Object.entries(file.parse(JSON.parse(new TextDecoder().decode(readFileSync(path)))).mcpServers));
  } catch (error) {
    // The parser's own message quotes the file, which holds keys.
    const details =
      error instanceof z.ZodError
        ? error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ")
        : error instanceof SyntaxError
          ? "it is not plain JSON in UTF-8, with no comments or trailing commas"
          : "it cannot be opened";
    throw new SortroomError("invalid", {
      code: "bad-mcp-config",
      message: `${path} cannot be used: ${details}.`,
      remedy:
        'Write it like {"mcpServers": {"name": {"command": "…", "args": []}}}. Servers with a URL are added in Settings.',
      values: { path, details },
    });
  }
}
