import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

const refusal = (code, text) => Object.assign(new Error(text), { responseCode: code });

/**
 * An SMTP server on loopback. Each entry of `faults` spoils one delivery: "drop-before-data", "drop-after-dot",
 * or a reply code. Addresses in `refused` get a 550.
 */
export async function startSmtpServer({
  password = undefined,
  acceptsToken = (_token) => false,
  onMail = (_mail) => {},
} = {}) {
  const drop = (session) => [...smtp.connections].find(({ id }) => id === session.id)?._socket.destroy();
  const smtp = new SMTPServer({
    authOptional: password === undefined,
    allowInsecureAuth: true,
    authMethods: ["PLAIN", "LOGIN", "XOAUTH2"],
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 50,
    onAuth: (auth, _session, done) =>
      (auth.accessToken ? acceptsToken(auth.accessToken) : password === undefined || auth.password === password)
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
  await once(smtp.listen(0, "127.0.0.1"), "listening");
  const { port } = smtp.server.address();
  const server = {
    port,
    url: `smtp://support:${password ?? "secret"}@127.0.0.1:${port}`,
    received: [],
    onMail,
    faults: [],
    refused: [],
    stop: () => new Promise((done) => smtp.close(done)),
  };
  return server;
}
