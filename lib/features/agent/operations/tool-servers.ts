import ipaddr from "ipaddr.js";
import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { sharingByName } from "#features/sharing/by-name.ts";
import { chosenMailboxes, mailboxChoice } from "#features/sharing/choice.ts";
import { keepingFlowsWorking } from "#features/sharing/in-use.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { isObject } from "#platform/base/json.ts";
import { withPlainRoot } from "#platform/models/plain-root.ts";
import type { ServerTool, ToolServer } from "../schema.ts";
import { configPath, serverName } from "../servers/config-file.ts";
import {
  allServers,
  changeServer,
  refreshServer,
  removeServer,
  runsFreely,
  saveServer,
  UNCHECKED,
} from "../servers/servers.ts";
import { finishSignIn, startSignIn } from "../servers/sign-in.ts";

export const listToolServers = defineOperation({
  summary: "Lists the MCP servers that agents can use, with each tool's rules.",
  scope: "admin",
  input: z.object({}),
  run: async (_input, { store }) => ({
    items: (await allServers(store)).map(shown),
    configFile: configPath(store.config),
  }),
});

export const saveToolServer = defineOperation({
  title: "Tool server saved",
  summary: "Adds or changes an MCP server and reads its tools. A new address keeps neither the token nor the rules.",
  scope: "admin",
  input: z.object({
    name: serverName,
    url: z
      .url({ protocol: /^https?$/ })
      .max(2000)
      .refine(isPrivateOrEncrypted, "Use https for a server on the internet"),
    auth: z.enum(["none", "token", "oauth"]).default("none"),
    token: z
      .string()
      .trim()
      .regex(/^[ -~]*$/, "A token has only plain letters, digits and signs")
      .max(8000)
      .optional(),
    /** Without this, a name that is taken is refused. */
    replace: z.boolean().default(false),
    mailboxIds: mailboxChoice.optional(),
  }),
  audit: ({ name, url, auth }) => ({ name, host: new URL(url).host, auth }),
  async run({ name, url, auth, token, replace, mailboxIds }, call) {
    const { store } = call;
    const save = () =>
      store.transaction(async () => {
        const before = (await allServers(store)).find((server) => server.name === name);
        if (before && (!replace || before.url === null)) {
          throw new SortroomError("conflict", {
            code: "tool-server-exists",
            field: "name",
            message: `There is already a tool server called "${name}".`,
            remedy: "Choose another name.",
            values: { name },
          });
        }
        const same = before?.url === url ? before : undefined;
        const given = auth === "token" && token ? store.vault.seal(token.replace(/^Bearer /i, "")) : undefined;
        await saveServer(store, {
          ...UNCHECKED,
          ...same,
          name,
          url,
          auth,
          mailboxIds: await chosenMailboxes(call, mailboxIds, before),
          secret: given ?? (same?.auth === auth ? same.secret : null),
        });
      }, "tool-servers");
    await keepingFlowsWorking(store, save);
    return shown(await refreshServer(store, name));
  },
});

export const refreshToolServer = defineOperation({
  summary: "Reads a server's tools again. New and changed ones need approval.",
  scope: "admin",
  input: z.object({ name: z.string() }),
  run: async ({ name }, { store }) => shown(await refreshServer(store, name)),
});

export const deleteToolServer = defineOperation({
  title: "Tool server removed",
  summary: "Removes a tool server with its token and its rules, unless a flow uses it.",
  scope: "admin",
  input: z.object({ name: z.string() }),
  audit: ({ name }) => ({ name }),
  run: ({ name }, { store }) => keepingFlowsWorking(store, () => removeServer(store, name)).then(() => ({ name })),
});

export const shareToolServer = sharingByName(
  { title: "A tool server’s mailboxes chosen", summary: "Sets the mailboxes whose agents may use a tool server." },
  (store, name, mailboxIds) =>
    keepingFlowsWorking(store, () => changeServer(store, name, (server) => ({ ...server, mailboxIds }))).then(shown),
);

export const setToolPolicy = defineOperation({
  title: "Tool's rules changed",
  summary: "Sets a tool's rules. It runs without approval only if it is read-only, and pinned or public.",
  scope: "admin",
  input: z.object({
    server: z.string(),
    tool: z.string(),
    readOnly: z.boolean().default(false),
    pin: z.string().nullable().default(null),
    public: z.boolean().default(false),
    disabled: z.boolean().default(false),
  }),
  audit: (input) => input,
  async run({ server: name, tool: toolName, ...policy }, { store }) {
    const changed = await changeServer(store, name, (server) => {
      const tool = server.tools.find((candidate) => candidate.name === toolName);
      if (!tool) throw notFound("tool");
      if (policy.pin !== null && !textArguments(tool).includes(policy.pin)) throw notFound("argument");
      return { ...server, tools: server.tools.map((other) => (other === tool ? { ...tool, policy } : other)) };
    });
    return shown(changed);
  },
});

export const startToolServerSignIn = defineOperation({
  summary: "Gives the address at which an administrator signs in to a tool server.",
  scope: "admin",
  input: z.object({ name: z.string() }),
  run: async ({ name }, { store }) => ({ url: await startSignIn(store, name) }),
});

export const finishToolServerSignIn = defineOperation({
  title: "Tool server signed in",
  summary: "Takes the code that a tool server's sign-in sent back, and reads the server's tools.",
  scope: "admin",
  input: z.object({ code: z.string().min(1), state: z.string().min(1), iss: z.string().optional() }),
  audit: () => ({}),
  run: async (answer, { store }) => shown(await finishSignIn(store, answer)),
});

function shown({ secret: _secret, tools, ...server }: ToolServer) {
  const described = tools.map((tool) => {
    const { name, description, policy } = tool;
    return { name, description, policy, pinnable: textArguments(tool), needsApproval: !runsFreely(policy) };
  });
  return { ...server, tools: described };
}

function textArguments({ schema }: ServerTool): string[] {
  const { properties } = withPlainRoot(schema);
  const takesText = (schema: unknown) => isObject(schema) && [schema.type ?? "string"].flat().includes("string");
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, schema]) =>
    takesText(schema) ? name : [],
  );
}

/** Tokens and customers' data do not cross the internet in the clear. */
function isPrivateOrEncrypted(url: string): boolean {
  const { protocol = "", hostname = "" } = URL.parse(url) ?? {};
  const host = hostname.replace(/^\[|\]$/g, "");
  if (protocol !== "http:") return true;
  return ipaddr.isValid(host)
    ? ipaddr.process(host).range() !== "unicast"
    : /^[^.]+$|\.(local|internal|lan|localhost)$/.test(host);
}
