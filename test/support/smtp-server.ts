import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

const refusal = (code, text) => Object.assign(new Error(text), { responseCode: code });

/**
 * An SMTP server on loopback. Each entry of `faults` spoils one delivery: "drop-before-data", "drop-after-dot",
 * a reply code, or a whole reply such as "550 No". Addresses in `refused` get a 550. `password` can be changed.
 */
export async function startSmtpServer({
  password = undefined,
  acceptsToken = (_token) => false,
  onMail = (_mail) => {},
  smtpUtf8 = true,
} = {}) {
  const drop = (session) => [...smtp.connections].find(({ id }) => id === session.id)?._socket.destroy();
  const smtp = new SMTPServer({
    authOptional: password === undefined,
    allowInsecureAuth: true,
    authMethods: ["PLAIN", "LOGIN", "XOAUTH2"],
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 50,
    hideSMTPUTF8: !smtpUtf8,
    onAuth: (auth, _session, done) =>
      (auth.accessToken ? acceptsToken(auth.accessToken) : [undefined, auth.password].includes(server.password))
        ? done(null, { user: auth.username })
        : done(refusal(535, "Wrong password")),
    onRcptTo({ address }, session, done) {
      if (server.faults[0] === "drop-before-data") return server.faults.shift() && drop(session);
      done(server.refused.includes(address) ? refusal(550, "No such user") : null);
    },
    async onData(stream, session, done) {
      const source = await buffer(stream).catch(() => undefined);
      if (!source) return;
      const fault = server.faults[0] === "drop-before-data" ? undefined : server.faults.shift();
      if (typeof fault === "number") return done(refusal(fault, "Not now"));
      if (/^\d{3} /.test(fault)) return done(refusal(Number(fault.slice(0, 3)), fault.slice(4)));
      const recipients = session.envelope.rcptTo.map(({ address }) => address);
      const parsed = await PostalMime.parse(source);
      const header = (name) => parsed.headers.find(({ key }) => key === name)?.value;
      const mail = { ...parsed, text: parsed.text?.trim(), to: recipients[0], recipients, source, header };
      server.received.push(mail);
      await server.onMail(mail);
      if (fault === "drop-after-dot") drop(session);
      else done();
    },
  });
  smtp.on("error", () => {});
  const connect = smtp.connect.bind(smtp);
  smtp.connect = (...socket) => {
    connect(...socket);
    if (!server.greetsAtOnce) return;
    const connection = [...smtp.connections].at(-1);
    connection.connectionReady();
    connection.connectionReady = () => {};
  };
  smtp.server.on("connection", (socket) => socket.on("data", (bytes) => server.onBytes(bytes)));
  await once(smtp.listen(0, "127.0.0.1"), "listening");
  const { port } = smtp.server.address();
  const server = {
    port,
    url: `smtp://support:${password ?? "secret"}@127.0.0.1:${port}`,
    received: [],
    password,
    onMail,
    /** Hears the wire itself, before the server decodes anything. */
    onBytes(_bytes) {},
    /** Skips the tenth of a second in which it listens for clients that talk too early. */
    greetsAtOnce: false,
    faults: [],
    refused: [],
    stop: () => new Promise((done) => smtp.close(done)),
  };
  return server;
}
