import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "./dovecot.ts";

const FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

/** ChatML. Ollama offers tools only to a model whose template shows how they are called. */
const TEMPLATE = `<|im_start|>system
{{ .System }}{{ if .Tools }}
You have these tools:
{{ range .Tools }}{{ .Function }}
{{ end }}To call one, answer only <tool_call>{"name": "NAME", "arguments": {"KEY": "VALUE"}}</tool_call>{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The tool says: {{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`;

/** A private Ollama on a free port, serving a ChatML model from huggingface.co on one thread. `home` keeps the model. */
export async function startOllama(repository: string, home: string) {
  if (spawnSync("ollama", ["--help"]).error)
    throw new Error("Ollama is not on the PATH. Install it, as with: micromamba install -c conda-forge ollama");
  const folder = join(home, repository);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES)
    await download(`https://huggingface.co/${repository}/resolve/main/${file}`, join(folder, file));
  const parameters = ["num_thread 1", "seed 1", "stop <|im_end|>"].map((line) => `PARAMETER ${line}\n`).join("");
  writeFileSync(join(folder, "Modelfile"), `FROM .\n${parameters}TEMPLATE """${TEMPLATE}"""\n`);

  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: "1" };
  const server = spawn("ollama", ["serve"], { env, stdio: "ignore" });
  const ended = once(server, "exit");
  process.once("exit", () => server.kill());
  let answer: Response | undefined;
  while (!answer) {
    if (server.exitCode !== null) throw new Error("Ollama did not start. Try: ollama serve");
    answer = await fetch(`${url}/api/version`).catch(() => sleep(100, undefined));
  }
  const { version } = await answer.json();
  const name = repository.replace(/.*\//, "").toLowerCase();
  await promisify(execFile)("ollama", ["create", name], { env, cwd: folder, maxBuffer: Infinity });
  return {
    version,
    env: { SORTROOM_MODEL: `ollama:${name}`, OLLAMA_BASE_URL: url },
    async stop() {
      server.kill();
      await ended;
    },
  };
}

async function download(url: string, path: string) {
  if (existsSync(path)) return;
  const { ok, status, body } = await fetch(url);
  if (!ok || !body) throw new Error(`${url} answered ${status}.`);
  await pipeline(body, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}
