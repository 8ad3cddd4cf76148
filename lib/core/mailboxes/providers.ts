import type { OAuthClient, Server } from "./schema.ts";

export type Endpoint = Omit<Server, "user">;

export interface Provider {
  id: "gmail" | "microsoft" | "seznam" | "fastmail" | "icloud";
  name: string;
  domains: string[];
  /** Matches its MX hosts, which give away a customer's own domain, and its IMAP and SMTP hosts. */
  hosts: RegExp;
  imap: Endpoint;
  smtp: Endpoint;
  /** What it accepts in place of OAuth. */
  password: "account" | "app" | "none";
  oauth?: OAuthClient["provider"];
  /** It usually files a copy of what leaves through its SMTP server. */
  filesSent: boolean;
  /** The name that it signs Authentication-Results with, or the domain of such names. */
  authservId?: string;
  smtpConnections: number;
  sendsPerMinute: number;
}

export const overTls = (host: string, port: number): Endpoint => ({ host, port, tls: true });
const submission = (host: string): Endpoint => ({ host, port: 587, tls: false });

/** Microsoft publishes its rate. The others publish none by the minute, so theirs is a cautious guess. */
export const PROVIDERS: Provider[] = [
  {
    id: "gmail",
    name: "Gmail",
    domains: ["gmail.com", "googlemail.com"],
    hosts: /(^|\.)(gmail|google|googlemail)\.com$/,
    imap: overTls("imap.gmail.com", 993),
    smtp: overTls("smtp.gmail.com", 465),
    password: "app",
    oauth: "google",
    filesSent: true,
    authservId: "mx.google.com",
    smtpConnections: 2,
    sendsPerMinute: 20,
  },
  {
    id: "microsoft",
    name: "Microsoft 365",
    domains: ["outlook.com", "outlook.cz", "hotmail.com", "hotmail.cz", "live.com", "msn.com"],
    hosts: /(^|\.)(outlook\.com|office365\.com|mx\.microsoft)$/,
    imap: overTls("outlook.office365.com", 993),
    smtp: submission("smtp.office365.com"),
    password: "none",
    oauth: "microsoft",
    filesSent: true,
    authservId: "microsoft",
    // The limit is three, and the person's own mail program may need one.
    smtpConnections: 2,
    sendsPerMinute: 30,
  },
  {
    id: "seznam",
    name: "Seznam.cz",
    domains: ["seznam.cz", "email.cz", "post.cz", "spoluzaci.cz"],
    hosts: /(^|\.)seznam\.cz$/,
    imap: overTls("imap.seznam.cz", 993),
    smtp: overTls("smtp.seznam.cz", 465),
    password: "account",
    filesSent: false,
    smtpConnections: 2,
    sendsPerMinute: 20,
  },
  {
    id: "fastmail",
    name: "Fastmail",
    domains: ["fastmail.com", "fastmail.fm"],
    hosts: /(^|\.)(fastmail|messagingengine)\.com$/,
    imap: overTls("imap.fastmail.com", 993),
    smtp: overTls("smtp.fastmail.com", 465),
    password: "app",
    filesSent: false,
    authservId: "messagingengine.com",
    smtpConnections: 2,
    sendsPerMinute: 30,
  },
  {
    id: "icloud",
    name: "iCloud",
    domains: ["icloud.com", "me.com", "mac.com"],
    hosts: /(^|\.)(icloud|me)\.com$/,
    imap: overTls("imap.mail.me.com", 993),
    smtp: submission("smtp.mail.me.com"),
    password: "app",
    filesSent: false,
    authservId: "icloud.com",
    smtpConnections: 2,
    sendsPerMinute: 20,
  },
];

export function providerAt(host: string): Provider | undefined {
  return PROVIDERS.find(({ hosts }) => hosts.test(host.toLowerCase()));
}

/** Signing in through a provider gives it away too, whatever its server is called. */
export function providerOf({ host }: Endpoint, method: string): Provider | undefined {
  return providerAt(host) ?? PROVIDERS.find(({ oauth }) => oauth === method);
}

/** Loopback is the only place where a password may travel unencrypted. */
export function securityOf({ host, tls }: Endpoint): "tls" | "starttls" | "none" {
  if (tls) return "tls";
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host) ? "none" : "starttls";
}
