import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MAILBOX, mailAccount, USUAL_FOLDERS } from "./mail-account.ts";

const env = { PATH: `${process.env.PATH}:/usr/sbin:/usr/local/sbin` };

/** The configuration below is written for 2.3; 2.4 changed the format. */
const HAS_DOVECOT = spawnSync("dovecot", ["--version"], { env, encoding: "utf8" }).stdout?.startsWith("2.3.") ?? false;

/** For `skipIf`: true, with a warning that names the tests, where Dovecot is missing. In CI it fails instead. */
export function lacksDovecot(title) {
  if (HAS_DOVECOT) return false;
  const advice = `"${title}" needs Dovecot 2.3: install it (apt-get install dovecot-imapd).`;
  if (process.env.CI === "true") throw new Error(advice);
  console.warn(`Skipped: ${advice}`);
  return true;
}

/**
 * A private Dovecot on a free port, as root or not. Any user name signs in with `MAILBOX.password`, or with a token
 * that `introspection`, a URL, vouches for. `without` names extensions to hide. `crowd` lifts its limits for hundreds of users.
 */
export async function startDovecot({
  without = [],
  folders = USUAL_FOLDERS,
  introspection = undefined,
  fsync = false,
  crowd = false,
} = {}) {
  // Socket paths under it must fit in 107 bytes, which macOS's temporary folder would not allow.
  const home = mkdtempSync("/tmp/dovecot-");
  chmodSync(home, 0o755);
  mkdirSync(join(home, "mail"));
  chmodSync(join(home, "mail"), 0o777);
  const port = await freePort();
  const config = join(home, "dovecot.conf");
  writeFileSync(config, configuration({ home, port, without, folders, introspection, fsync, crowd }));
  writeFileSync(
    join(home, "oauth.conf"),
    `introspection_mode = post\nintrospection_url = ${introspection}\nusername_attribute = email\nactive_attribute = active\nactive_value = true\n`,
  );

  const dovecot = spawn("dovecot", ["-F", "-c", config], { env, stdio: "ignore" });
  const kill = () => dovecot.kill();
  process.once("exit", kill);
  while (!(await greets(port))) {
    if (dovecot.exitCode !== null) throw new Error(`Dovecot did not start. Try: dovecot -F -c ${config}`);
    await sleep(25);
  }

  const account = await mailAccount(port, () => {
    kill();
    process.off("exit", kill);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  let uidValidity = 1000;
  return {
    ...account,
    home,
    log: () => readFileSync(join(home, "log"), "utf8"),
    renumber(folder = "INBOX", user = MAILBOX.address) {
      account.closeClients();
      execFileSync(
        "doveadm",
        ["-c", config, "mailbox", "update", "-u", user, "--uid-validity", String(uidValidity++), folder],
        { env },
      );
    },
  };
}

function configuration({ home, port, without, folders, introspection, fsync, crowd }) {
  // Dovecot refuses to handle mail as root.
  const root = process.getuid() === 0;
  // Each IDLE takes one of its user's few inotify instances, so a crowd leaves those of "nobody" to other servers.
  const user = root ? (crowd ? "daemon" : "nobody") : userInfo().username;
  const group = execFileSync("id", ["-gn", user], { encoding: "utf8" }).trim();
  const extensions = ["IMAP4rev1", "SASL-IR", "LITERAL+", "NAMESPACE", "SPECIAL-USE", "IDLE", "MOVE", "UIDPLUS"];
  const block = (name, ...lines) => `${name} {\n${lines.join("\n")}\n}`;
  return `${[
    `base_dir = ${home}/run`,
    `state_dir = ${home}/state`,
    `log_path = ${home}/log`,
    ...(root
      ? []
      : [`default_internal_user = ${user}`, `default_internal_group = ${group}`, `default_login_user = ${user}`]),
    "protocols = imap",
    "listen = 127.0.0.1",
    "ssl = no",
    "disable_plaintext_auth = no",
    "auth_failure_delay = 0",
    `auth_mechanisms = plain ${introspection ? "xoauth2" : ""}`,
    "first_valid_uid = 1",
    "mail_location = maildir:~/Maildir",
    `mail_fsync = ${fsync ? "optimized" : "never"}`,
    "mail_max_userip_connections = 100",
    ...(crowd
      ? ["default_process_limit = 3000", "default_client_limit = 15000", block("service imap", "process_limit = 3000")]
      : []),
    ...(without.length > 0
      ? [`imap_capability = ${extensions.filter((name) => !without.includes(name)).join(" ")}`]
      : []),
    block(
      "passdb",
      "driver = static",
      "mechanisms = plain",
      `args = password={PLAIN.HEX}${Buffer.from(MAILBOX.password).toString("hex")} nodelay=y`,
    ),
    ...(introspection ? [block("passdb", "driver = oauth2", "mechanisms = xoauth2", `args = ${home}/oauth.conf`)] : []),
    block("userdb", "driver = static", `args = uid=${user} gid=${group} home=${home}/mail/%u allow_all_users=yes`),
    block(
      "namespace inbox",
      "inbox = yes",
      "separator = /",
      ...Object.entries(folders).map(([name, use]) =>
        block(`mailbox "${name}"`, "auto = subscribe", use ? `special_use = ${use}` : ""),
      ),
    ),
    block("service anvil", "chroot =", block("unix_listener anvil-auth-penalty", "mode = 0")),
    block(
      "service imap-login",
      "chroot =",
      block("inet_listener imap", `port = ${port}`),
      block("inet_listener imaps", "port = 0"),
    ),
  ].join("\n")}\n`;
}

let nextPort = 11_000 + (process.pid % 400) * 50;

/** It lies below the ports that the system hands out, and among this process's own, so it stays free until it is used. */
export async function freePort() {
  const port = nextPort++;
  const server = createServer().listen(port, "127.0.0.1");
  const refusal = await once(server, "listening").catch((error) => error);
  if (refusal.code === "EADDRINUSE") return freePort();
  if (refusal instanceof Error) throw refusal;
  await new Promise((closed) => server.close(closed));
  return port;
}

async function greets(port) {
  const socket = connect(port, "127.0.0.1");
  const greeted = await once(socket, "data").catch(() => undefined);
  socket.destroy();
  return greeted !== undefined;
}
