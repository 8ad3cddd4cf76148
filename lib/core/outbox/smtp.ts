import { Readable } from "node:stream";
import type { ConnectionOptions } from "node:tls";
import SMTPConnection from "nodemailer/lib/smtp-connection";
import XOAuth2 from "nodemailer/lib/xoauth2";
import { asciiAddress } from "#engine/mail/compose.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import type { SendingLimits } from "./due.ts";
import type { Letter } from "./letter.ts";
import type { Outcome } from "./outcomes.ts";
import { connectionProblem, failedOutcome, needsUtf8, partlyRefused } from "./smtp-problems.ts";

export interface SmtpAccount extends SendingLimits {
  host: string;
  port: number;
  security: "tls" | "starttls" | "none";
  auth?: { user: string; pass: string } | { user: string; accessToken: string };
  tls?: ConnectionOptions;
  /** The most that the provider allows at once. */
  connections?: number;
}

export interface SmtpLine {
  readonly open: boolean;
  send(letter: Pick<Letter, "from" | "recipients" | "source">): Promise<Outcome>;
  close(): void;
}

/** Throws a problem that the mailbox's owner can act on. */
export async function verifySmtp(account: SmtpAccount): Promise<void> {
  (await connectSmtp(account)).close();
}

/** One signed-in connection. Nodemailer's pool is not used, since it may resend after a break that left the outcome unknown. */
export async function connectSmtp(account: SmtpAccount): Promise<SmtpLine> {
  const { host, port, security, auth, tls } = account;
  const connection = new SMTPConnection({
    host,
    port,
    tls,
    secure: security === "tls",
    requireTLS: security === "starttls",
    ignoreTLS: security === "none",
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 2 * MINUTE,
  });
  let open = true;
  let interrupt: (error: unknown) => void = () => {};
  const broken = (error: unknown = new Error("The connection closed")) => {
    open = false;
    interrupt(error);
  };
  connection.on("error", broken).on("end", broken);
  const command = <Result>(start: (done: (error?: Error | null, result?: Result) => void) => void) =>
    new Promise<Result | undefined>((resolve, reject) => {
      interrupt = reject;
      start((error, result) => (error ? reject(error) : resolve(result)));
    });

  let takesUtf8 = false;
  try {
    await command((done) => connection.connect(done));
    takesUtf8 = /^250[ -]SMTPUTF8\b/im.test(connection.lastServerResponse || "");
    if (auth && connection.allowsAuth) {
      await command((done) =>
        connection.login(
          "pass" in auth ? auth : { type: "OAUTH2", user: auth.user, method: "XOAUTH2", oauth2: new XOAuth2(auth) },
          done,
        ),
      );
    }
  } catch (error) {
    connection.close();
    const { lasting, problem } = connectionProblem(error, account);
    throw new SortroomError(lasting ? "invalid" : "unavailable", problem);
  }

  return {
    get open() {
      return open;
    },
    async send({ source, ...envelope }) {
      const [from = "", ...to] = [envelope.from, ...envelope.recipients].map(asciiAddress);
      const accented = takesUtf8 ? undefined : [from, ...to].find((address) => /[^ -~]/.test(address));
      if (accented) return needsUtf8(accented);
      const body = new Body(source);
      try {
        const info = await command<{ rejected: string[]; serverMessageId?: string }>((done) =>
          connection.send({ from, to, size: source.length }, body, done),
        );
        return { status: "sent", serverMessageId: info?.serverMessageId, problem: partlyRefused(info?.rejected ?? []) };
      } catch (error) {
        connection.close();
        return failedOutcome(error, body.began);
      }
    },
    close: () => (open ? connection.quit() : undefined),
  };
}

/** A break before DATA and one after the final dot give the same error. Nodemailer asks for the body only in between. */
class Body extends Readable {
  began = false;
  readonly #source: Buffer;

  constructor(source: Buffer) {
    super();
    this.#source = source;
  }

  override pipe<Destination extends NodeJS.WritableStream>(destination: Destination): Destination {
    this.began = true;
    return destination.end(this.#source);
  }
}
