import { once } from "node:events";
import { createServer } from "node:net";
import { COMMANDS, newFolder, tellChanges } from "./imap-commands.ts";
import { mailAccount, USUAL_FOLDERS } from "./mail-account.ts";

/**
 * A small IMAP server in this process, for machines without Dovecot and for faults that Dovecot will not show.
 * It has the options and methods of `startDovecot`. `server.interfere(command)` may return a response, such as
 * "NO Over quota", to give in place of the command's own, or "DROP" to carry the command out and then hang up.
 */
export async function startImapServer({ without = [], folders = USUAL_FOLDERS, keywords = true } = {}) {
  const users = new Map();
  const sessions = new Set();
  const capabilities = ["IMAP4rev1", "LITERAL+", "NAMESPACE", "SPECIAL-USE", "IDLE", "MOVE", "UIDPLUS"].filter(
    (name) => !without.includes(name),
  );

  function foldersOf(user) {
    if (!users.has(user)) {
      users.set(
        user,
        new Map(Object.entries({ INBOX: "", ...folders }).map(([name, use]) => [encodeName(name), newFolder(use)])),
      );
    }
    return users.get(user);
  }

  function answer(session, line, literals) {
    if (session.idleTag) {
      session.say(`${session.idleTag} OK Done`);
      session.idleTag = undefined;
      return;
    }
    const [tag, ...words] = parse(line, literals);
    const byUid = words[0]?.toUpperCase() === "UID";
    const [name = "", ...args] = words.slice(byUid ? 1 : 0);
    const command = line.slice(tag.length + 1);
    server.commands.push(command);
    const interference = server.interfere(command);
    const run = without.includes(name.toUpperCase()) ? undefined : COMMANDS[name.toUpperCase()];
    const result =
      interference && interference !== "DROP" ? interference : run ? run(session, args, { byUid, tag }) : "BAD Unknown";
    for (const other of sessions) if (other.idleTag) tellChanges(other);
    if (interference === "DROP") session.socket.destroy();
    else if (!session.idleTag) session.say(`${tag} ${result ?? "OK Done"}`);
  }

  const listener = createServer({ noDelay: true }, (socket) => {
    const session = { socket, capabilities, keywords, foldersOf, say: (line) => socket.write(`${line}\r\n`, "latin1") };
    sessions.add(session);
    socket.on("error", () => {}).on("close", () => sessions.delete(session));
    session.say(`* OK [CAPABILITY ${capabilities.join(" ")}] Ready`);
    readCommands(socket, (line, literals) => answer(session, line, literals));
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  const server = {
    ...(await mailAccount(listener.address().port, () => {
      for (const { socket } of sessions) socket.destroy();
      listener.close();
    })),
    /** Every command received, without its tag and literals. */
    commands: [],
    interfere: (_command) => undefined,
    hangUp() {
      server.closeClients();
      for (const { socket } of sessions) socket.destroy();
    },
    /** Gives all mail new UIDs under a new UIDVALIDITY, and with `restamp` the present time as its arrival. */
    renumber(name = "INBOX", user = [...users.keys()][0], { restamp = false } = {}) {
      const old = foldersOf(user).get(name);
      const mails = old.mails.map((mail, at) => ({ ...mail, uid: at + 1, date: restamp ? Date.now() : mail.date }));
      foldersOf(user).set(name, { ...newFolder(old.use), mails, uidNext: mails.length + 1 });
      server.closeClients();
      for (const session of sessions) if (session.folder === old) session.socket.destroy();
    },
  };
  return server;
}

function readCommands(socket, onCommand) {
  let chunks = [];
  let buffered = 0;
  let line = "";
  let literals = [];
  let awaited = 0;
  socket.setEncoding("latin1").on("data", (chunk) => {
    chunks.push(chunk);
    buffered += chunk.length;
    if (buffered < awaited) return;
    let rest = chunks.join("");
    while (rest.length >= awaited) {
      if (awaited > 0) literals.push(rest.slice(0, awaited));
      rest = rest.slice(awaited);
      awaited = 0;
      const end = rest.indexOf("\r\n");
      if (end < 0) break;
      line += rest.slice(0, end);
      const literal = /\{(\d+)(\+?)\}$/.exec(rest.slice(0, end));
      rest = rest.slice(end + 2);
      if (literal) {
        awaited = Number(literal[1]);
        if (!literal[2]) socket.write("+ Go on\r\n");
        continue;
      }
      onCommand(line, literals);
      [line, literals] = ["", []];
    }
    [chunks, buffered] = [[rest], rest.length];
  });
}

/** Atoms, strings and literals become strings, and lists arrays. */
function parse(line, literals) {
  const open = [[]];
  for (const token of line.match(/"(?:\\.|[^"])*"|[()]|(?:\[[^\]]*\]|[^\s()])+/g) ?? []) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2).push(open.pop());
    else if (token.startsWith('"')) open.at(-1).push(token.slice(1, -1).replace(/\\(.)/g, "$1"));
    else open.at(-1).push(/^\{\d+\+?\}$/.test(token) ? literals.shift() : token);
  }
  return open[0];
}

/** IMAP's modified UTF-7. */
function encodeName(name) {
  const base64 = (text) =>
    Buffer.from(text, "utf16le").swap16().toString("base64").replaceAll("=", "").replaceAll("/", ",");
  return name.replace(/[^ -~]+/g, (text) => `&${base64(text)}-`);
}
