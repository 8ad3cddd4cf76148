import { Command, InvalidArgumentError, Option } from "commander";
import { isSortroomError } from "#platform/base/errors.ts";
import { hostFrom } from "#platform/net/addresses.ts";
import manifest from "../../../package.json" with { type: "json" };

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

// Each command's code is loaded when it runs, so that none pays for another's libraries.
const program = new Command("sortroom")
  .description("Self-hosted, low-code e-mail triage.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

let dataDir: string | undefined;

program.hook("preAction", (_program, command) => {
  dataDir = command.opts().data;
  const level = process.env.SORTROOM_LOG_LEVEL;
  if (level === undefined || LOG_LEVELS.includes(level)) return;
  program.error(`SORTROOM_LOG_LEVEL is "${level}". Set it to one of ${LOG_LEVELS.join(", ")}, or leave it unset.`);
});

const dataOption = () => new Option("--data <dir>", "the data folder").env("SORTROOM_DATA").default("data");

program
  .command("start")
  .description("run the web app and the worker")
  .option("--port <number>", "the port to listen on; 0 picks a free one", port, 3000)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .addOption(dataOption())
  .option("--flow <file>", "publish this flow, if it changed, for the mailbox named in the environment")
  .action(async (options) => {
    // First, so that both threads load their code at once.
    const worker = (await import("#server/worker/thread.ts")).spawnWorker();
    await (await import("./start.ts")).start(options, worker).finally(() => worker.loaded);
  });

program
  .command("worker")
  .description("run a worker alone, beside other processes that share DATABASE_URL")
  .addOption(dataOption())
  .action(async (options) => (await import("./worker.ts")).work(options));

program
  .command("triage")
  .description("try a flow on saved mail; needs no database and sends nothing")
  .argument("<path...>", ".eml files, mbox files and folders, Maildir too")
  .requiredOption("--flow <file>", "the flow to run")
  .option("--address <ours>", "the mailbox's own address", address)
  .option(
    "--allow-host <host>",
    "let look-ups ask this host, such as shop.example or localhost:8080; repeatable",
    hosts,
  )
  .option("--json", "print one line of JSON per mail")
  .action(async (paths, options) => (await import("./triage.ts")).triage(paths, options));

program
  .command("topics")
  .description("find the recurring topics in saved mail and its answers; needs no database")
  .argument("<path...>", "received and sent mail: .eml files, mbox files and folders, Maildir too")
  .requiredOption("--address <ours>", "the address that the answers came from", address)
  .option("--json", "print one line of JSON per topic")
  .action(async (paths, options) => (await import("./topics.ts")).topics(paths, options));

program
  .command("doctor")
  .description("check the database, the disk, the mailboxes and the model")
  .addOption(dataOption())
  .action(async (options) => (await import("./doctor.ts")).doctor(options));

program
  .command("eval")
  .description("score a flow and the model in SORTROOM_MODEL on labelled cases; needs no database and sends nothing")
  .argument("[file]", "the cases, as JSON Lines, CSV or xlsx")
  .option("--flow <file>", "the flow to run")
  .addOption(
    new Option("--scenarios", "run the 40 scenarios that come with Sortroom").conflicts(["knowledge", "table"]),
  )
  .option("--threshold <share>", "exit with 1 if fewer cases pass, such as 0.9 or 90%", share)
  .option("--knowledge <path...>", "files or folders for the agent's knowledge base")
  .option("--table <file...>", "look-up tables, each named after its file")
  .option("--allow-host <host>", "let look-ups ask this host although it is on a private network; repeatable", hosts)
  .option("--encoding <name>", "of the cases, if not UTF-8, such as windows-1250")
  .option("--compare <file>", "show the run beside an earlier one, saved from --json")
  .option("--json", "print the whole result as JSON")
  .action(async (file, options) => {
    // The command works in a throwaway SQLite file, and the dialect is fixed by the first import.
    delete process.env.DATABASE_URL;
    await (await import("./eval.ts")).evaluate(file, options);
  });

program
  .command("backup")
  .description("write a portable copy of everything but the secret; Sortroom may keep running")
  .argument("<file>", "the file to write")
  .addOption(dataOption())
  .action(async (file, options) => (await import("./backup.ts")).backup(file, options));

program
  .command("restore")
  .description("fill an empty data folder or database from a backup, or replace a damaged one")
  .argument("<file>", "the backup")
  .addOption(dataOption())
  .action(async (file, options) => (await import("./backup.ts")).restore(file, options));

program
  .command("recover")
  .description("print a one-time link with which somebody chooses a new password")
  .argument("<email>", "the account's address")
  .option("--two-factor", "also switch off their two-factor login")
  .addOption(dataOption())
  .action(async (email, options) => (await import("./recover.ts")).recover(email, options));

function share(text: string): number {
  const [, number = "NaN", percent] = /^(\d*[.,]?\d+) ?(%?)$/.exec(text) ?? [];
  const value = Number(number.replace(",", ".")) / (percent ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("Give a share from 0 to 1, such as 0.9, or a percentage, such as 90%.");
}

function address(text: string): string {
  const found = text.match(/[^\s<>"]+@[^\s<>"]+/g);
  if (found?.length === 1 && !found[0].includes(",")) return found[0].toLowerCase();
  throw new InvalidArgumentError("Give one e-mail address, such as support@example.com.");
}

function hosts(text: string, earlier: string[] = []): string[] {
  const host = hostFrom(text);
  if (host) return [...earlier, host];
  throw new InvalidArgumentError("Give one host, such as shop.example or localhost:8080.");
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}

try {
  await program.parseAsync();
} catch (cause) {
  const error = (dataDir && (await (await import("./explained.ts")).explained(cause, dataDir))) || cause;
  console.error(isSortroomError(error) ? error.message : error);
  process.exit(isSortroomError(error) && error.kind === "invalid" ? 2 : 1);
}
