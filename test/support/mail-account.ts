import { once } from "node:events";
import { connect, createServer } from "node:net";
import { ImapFlow } from "imapflow";
import { OUR_ADDRESS } from "./mail.ts";

export const MAILBOX = { address: OUR_ADDRESS, password: "mailbox secret" };

/** Folders by special use. A name with no use is not marked, and can be found only by what it is called. */
export const USUAL_FOLDERS = { Sent: "\\Sent", Drafts: "\\Drafts", Archive: "\\Archive", Trash: "\\Trash" };

/**
 * What a test does with an IMAP server, whichever it is. Sortroom connects to `port`, a line that can be cut or
 * stalled; the test's own mail program goes straight to the server.
 */
export async function mailAccount(serverPort, stopServer) {
  const lines = new Set();
  const clients = new Map();
  let online = true;
  const relay = createServer({ noDelay: true }, (near) => {
    if (!online) return near.destroy();
    const far = connect({ port: serverPort, host: "127.0.0.1", noDelay: true });
    const line = { near, far };
    lines.add(line);
    for (const socket of [near, far]) socket.on("error", () => {}).on("close", () => cut(line));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const { port } = relay.address();

  function cut(line) {
    lines.delete(line);
    line.near.destroy();
    line.far.destroy();
  }

  /** A mail program of the mailbox's owner. */
  async function client(user = MAILBOX.address) {
    if (!clients.get(user)?.usable) {
      const auth = { user, pass: MAILBOX.password };
      const options = {
        secure: false,
        doSTARTTLS: false,
        logger: false,
        disableAutoIdle: true,
        tls: { noDelay: true },
      };
      const made = new ImapFlow({ host: "127.0.0.1", port: serverPort, auth, ...options }).on("error", () => {});
      await made.connect();
      clients.set(user, made);
    }
    return clients.get(user);
  }

  return {
    port,
    serverPort,
    client,
    url: (user = MAILBOX.address) =>
      `imap://${[user, MAILBOX.password].map(encodeURIComponent).join(":")}@127.0.0.1:${port}`,
    async deliver(source, { folder = "INBOX", flags = [], arrivedAt = undefined, user = undefined } = {}) {
      await (await client(user)).append(folder, source, flags, arrivedAt && new Date(arrivedAt));
    },
    /** Leaves the folder selected on `client()`. */
    async read(folder, user = undefined) {
      const program = await client(user);
      if ((await program.mailboxOpen(folder)).exists === 0) return [];
      const rows = await program.fetchAll("1:*", { uid: true, flags: true, source: true });
      return rows.map(({ uid, flags, source }) => ({
        uid,
        flags: [...flags].filter((flag) => flag !== "\\Recent"),
        text: String(source),
      }));
    },
    connections: () => lines.size,
    /** Open connections go silent without closing. New ones work. */
    stall() {
      for (const { near, far } of lines) {
        near.unpipe(far).resume();
        far.unpipe(near).resume();
      }
    },
    goOffline() {
      online = false;
      for (const line of lines) cut(line);
    },
    goOnline() {
      online = true;
    },
    closeClients() {
      for (const program of clients.values()) program.close();
    },
    async stop() {
      for (const program of clients.values()) program.close();
      for (const line of lines) cut(line);
      relay.close();
      await stopServer();
    },
  };
}
