import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { isSortroomError } from "../base/errors.ts";

// Each command's code is loaded when it runs, so that none pays for another's libraries.
const program = new Command("sortroom")
  .description("Self-hosted, low-code e-mail triage.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

const dataOption = () => new Option("--data <dir>", "the data folder").env("SORTROOM_DATA").default("data");

program
  .command("start")
  .description("run the web app and the worker")
  .option("--port <number>", "the port to listen on; 0 picks a free one", port, 3000)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .addOption(dataOption())
  .option("--flow <file>", "publish this flow, if it changed, for the mailbox named in the environment")
  .action(async (options) => (await import("./start.ts")).start(options));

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
  .option("--address <ours>", "the mailbox's own address")
  .option("--json", "print one line of JSON per mail")
  .action(async (paths, options) => (await import("./triage.ts")).triage(paths, options));

program
  .command("doctor")
  .description("check the database, the disk, the mailboxes and the model")
  .addOption(dataOption())
  .action(async (options) => (await import("./doctor.ts")).doctor(options));

program
  .command("recover")
  .description("print a one-time link with which somebody chooses a new password")
  .argument("<email>", "the account's address")
  .option("--two-factor", "also switch off their two-factor login")
  .addOption(dataOption())
  .action(async (email, options) => (await import("./recover.ts")).recover(email, options));

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(isSortroomError(error) ? error.message : error);
  process.exit(isSortroomError(error) && error.kind === "invalid" ? 2 : 1);
}
