import { MAILBOX } from "./mail-account.ts";

let lastValidity = 0;

export const newFolder = (use = "") => ({ use, uidValidity: ++lastValidity, uidNext: 1, mails: [] });

/** As on real servers, a session sees only the mail that it has been told about. */
export function tellChanges(session) {
  if (!session.folder) return;
  const present = new Set(session.folder.mails);
  for (let at = session.seen.length - 1; at >= 0; at--)
    if (!present.has(session.seen[at])) session.say(`* ${at + 1} EXPUNGE`);
  if (present.size > session.seen.filter((mail) => present.has(mail)).length) session.say(`* ${present.size} EXISTS`);
  session.seen = [...present];
}

/** Each returns its tagged response, or nothing for a plain OK. */
export const COMMANDS = {
  CAPABILITY: (session) => void session.say(`* CAPABILITY ${session.capabilities.join(" ")}`),
  LOGIN(session, [user, password]) {
    if (password !== MAILBOX.password) return "NO [AUTHENTICATIONFAILED] Wrong password";
    session.folders = session.foldersOf(user);
  },
  LOGOUT: (session) => void setImmediate(() => session.socket.end()),
  NAMESPACE: (session) => void session.say('* NAMESPACE (("" "/")) NIL NIL'),
  LIST(session, [, pattern]) {
    for (const [name, { use }] of session.folders)
      if (pattern === "*" || pattern === name) session.say(`* LIST (${use}) "/" "${name}"`);
  },
  LSUB() {},
  SUBSCRIBE() {},
  CREATE: (session, [name]) =>
    session.folders.has(name) ? "NO [ALREADYEXISTS] Exists" : void session.folders.set(name, newFolder()),
  SELECT: (session, [name]) => open(session, name, "READ-WRITE"),
  EXAMINE: (session, [name]) => open(session, name, "READ-ONLY"),
  NOOP: (session) => tellChanges(session),
  IDLE(session, _args, { tag }) {
    session.idleTag = tag;
    session.say("+ Idling");
  },
  APPEND(session, [name, ...rest]) {
    const folder = session.folders.get(name);
    if (!folder) return "NO [TRYCREATE] No such folder";
    const source = rest.pop();
    const date = rest.find((argument) => typeof argument === "string");
    const uid = add(folder, {
      source,
      flags: rest.find(Array.isArray) ?? [],
      date: date ? Date.parse(date) : Date.now(),
    });
    tellChanges(session);
    return `OK ${uidPlus(session, `APPENDUID ${folder.uidValidity} ${uid}`)}Stored`;
  },
  FETCH(session, [set, items], { byUid }) {
    for (const [mail, number] of chosen(session, set, byUid)) {
      const answers = [items].flat().flatMap((item) => fetchItem(mail, item.toUpperCase()) ?? []);
      session.say(`* ${number} FETCH (${[`UID ${mail.uid}`, ...answers].join(" ")})`);
    }
    if (byUid) tellChanges(session);
  },
  SEARCH(session, criteria) {
    const found = chosen(session, "1:*").filter(([mail, number]) => matches(mail, number, [...criteria]));
    session.say(["* SEARCH", ...found.map(([{ uid }]) => uid)].join(" "));
  },
  STORE(session, [set, operation, flags], { byUid }) {
    for (const [mail] of chosen(session, set, byUid)) {
      const others = mail.flags.filter((flag) => !flags.includes(flag));
      mail.flags = operation.startsWith("-") ? others : [...others, ...flags];
    }
  },
  COPY(session, [set, name], { byUid }) {
    const folder = session.folders.get(name);
    if (!folder) return "NO [TRYCREATE] No such folder";
    const mails = chosen(session, set, byUid).map(([mail]) => mail);
    const copies = mails.map((mail) => add(folder, mail));
    return `OK ${uidPlus(session, `COPYUID ${folder.uidValidity} ${mails.map(({ uid }) => uid)} ${copies}`)}Copied`;
  },
  MOVE(session, [set, name], options) {
    const result = COMMANDS.COPY(session, [set, name], options);
    if (result.startsWith("OK")) remove(session, chosen(session, set, options.byUid));
    return result;
  },
  EXPUNGE(session, [set = "1:*"], { byUid }) {
    remove(
      session,
      chosen(session, set, byUid).filter(([{ flags }]) => flags.includes("\\Deleted")),
    );
  },
};

function open(session, name, mode) {
  session.folder = session.folders.get(name);
  if (!session.folder) return "NO No such folder";
  const { mails, uidValidity, uidNext } = session.folder;
  session.seen = [...mails];
  session.say(`* ${mails.length} EXISTS\r\n* OK [UIDVALIDITY ${uidValidity}] Ok\r\n* OK [UIDNEXT ${uidNext}] Ok`);
  session.say(`* OK [PERMANENTFLAGS (\\Seen \\Answered \\Deleted \\Draft${session.keywords ? " \\*" : ""})] Ok`);
  return `OK [${mode}] Opened`;
}

function add(folder, { source, flags, date }) {
  folder.mails.push({ uid: folder.uidNext, source, flags: [...flags], date });
  return folder.uidNext++;
}

function remove(session, removed) {
  session.folder.mails = session.folder.mails.filter((mail) => !removed.some(([other]) => other === mail));
  tellChanges(session);
}

const uidPlus = (session, code) => (session.capabilities.includes("UIDPLUS") ? `[${code}] ` : "");

/** The mails in a set, with their sequence numbers. */
function chosen({ seen, folder }, set, byUid = false) {
  const last = byUid ? seen.at(-1)?.uid : seen.length;
  const ranges = set.split(",").map((range) => range.split(":").map((end) => (end === "*" ? last : Number(end))));
  const inSet = (number) =>
    ranges.some(([one, other = one]) => number >= Math.min(one, other) && number <= Math.max(one, other));
  const present = new Set(folder.mails);
  return seen
    .map((mail, at) => [mail, at + 1])
    .filter(([mail, number]) => present.has(mail) && inSet(byUid ? mail.uid : number));
}

const literal = (text) => `{${text.length}}\r\n${text}`;
const header = ({ source }, name) => new RegExp(`^${name}:\\s*(.*)`, "im").exec(source.split("\r\n\r\n", 1)[0])?.[1];

function fetchItem(mail, item) {
  const quoted = (name) => (header(mail, name) ? literal(header(mail, name)) : "NIL");
  const [, day, month, year, time] = new Date(mail.date).toUTCString().split(" ");
  if (item === "FLAGS") return `FLAGS (${mail.flags.join(" ")})`;
  if (item === "RFC822.SIZE") return `RFC822.SIZE ${mail.source.length}`;
  if (item === "INTERNALDATE") return `INTERNALDATE "${day}-${month}-${year} ${time} +0000"`;
  if (item === "ENVELOPE")
    return `ENVELOPE (${quoted("date")} ${quoted("subject")} NIL NIL NIL NIL NIL NIL ${quoted("in-reply-to")} ${quoted("message-id")})`;
  const fields = /HEADER\.FIELDS \((.*)\)/.exec(item)?.[1];
  const lines = fields?.split(" ").map((field) => `${field}: ${header(mail, field) ?? ""}\r\n`);
  if (lines) return `BODY[HEADER.FIELDS (${fields})] ${literal(`${lines.join("")}\r\n`)}`;
  const [, start, length] = (/\[\]<(\d+)\.(\d+)>/.exec(item) ?? []).map(Number);
  if (length) return `BODY[]<${start}> ${literal(mail.source.slice(start, start + length))}`;
  if (item.endsWith("[]")) return `BODY[] ${literal(mail.source)}`;
}

function matches(mail, number, criteria) {
  const tests = {
    ALL: () => true,
    SINCE: () => mail.date >= Date.parse(`${criteria.shift()} UTC`),
    HEADER: () => (header(mail, criteria.shift()) ?? "").includes(criteria.shift()),
    ANSWERED: () => mail.flags.includes("\\Answered"),
    UNDELETED: () => !mail.flags.includes("\\Deleted"),
    OR: () => [next(), next()].includes(true),
  };
  function next() {
    const key = criteria.shift();
    if (Array.isArray(key)) return matches(mail, number, [...key]);
    return tests[key.toUpperCase()]?.() ?? Number(key) === number;
  }
  while (criteria.length > 0) if (!next()) return false;
  return true;
}
