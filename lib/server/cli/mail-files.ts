import { createReadStream } from "node:fs";
import { open, readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { looksLikeMail } from "#engine/mail/header-block.ts";
import { MAX_MAIL_BYTES, mailTooLarge, mailUnreadable } from "#engine/mail/limits.ts";
import { isMbox, splitMbox } from "#engine/mail/mbox.ts";
import { isSortroomError, messageOf, SortroomError } from "#platform/base/errors.ts";

export type MailFile = { source: string; bytes: Uint8Array } | { source: string; error: SortroomError };
export type OnProgress = (doneBytes: number, totalBytes: number) => void;

/** `expected` marks a file that ought to be mail, so that it gets an error and is not passed over. */
type Found = { path: string; size: number; expected: boolean } | { path: string; error: SortroomError };

const HEAD_BYTES = 64 * 1024;
const MAIL_EXTENSION = /\.(?:eml|mbox|mbx|msg)$/i;
const BOOKKEEPING = /^(?:dovecot[-.]|courierimap|maildirfolder$|maildirsize$|subscriptions$|\._|\.git$)|\.msf$/;
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Every mail in these .eml files, mbox files and folders, in order. What cannot be read yields an error. */
export async function* readMailFiles(paths: string[], onProgress?: OnProgress): AsyncGenerator<MailFile> {
  const files: Found[] = [];
  for (const path of paths) for await (const file of find(path, true, [])) files.push(file);
  const total = files.reduce((sum, file) => sum + ("size" in file ? file.size : 0), 0);
  let done = 0;
  for (const file of files) {
    if ("error" in file) {
      yield { source: file.path, error: file.error };
      continue;
    }
    try {
      yield* mailsIn(file, (read) => onProgress?.(done + Math.min(read, file.size), total));
    } catch (error) {
      yield { source: file.path, error: isSortroomError(error) ? error : cannotOpen(file.path, error) };
    }
    done += file.size;
    onProgress?.(done, total);
  }
}

async function* find(path: string, expected: boolean, ancestors: string[]): AsyncGenerator<Found> {
  try {
    const info = await stat(path);
    if (!info.isDirectory()) {
      if (info.isFile() || expected) yield { path, size: info.size, expected };
      return;
    }
    // A link may lead back to a folder above it.
    const real = await realpath(path);
    if (ancestors.includes(real)) return;
    const names = (await readdir(path)).sort(byName);
    const isMaildir = names.includes("cur");
    const holdsOnlyMail = /^(?:cur|new)$/.test(basename(path));
    for (const name of names) {
      if (BOOKKEEPING.test(name) || (isMaildir && name === "tmp")) continue;
      const isMail = MAIL_EXTENSION.test(name) || (holdsOnlyMail && /^\d+\./.test(name));
      yield* find(join(path, name), isMail, [...ancestors, real]);
    }
  } catch (error) {
    yield { path, error: cannotOpen(path, error) };
  }
}

async function* mailsIn(
  { path, size, expected }: Extract<Found, { size: number }>,
  onRead: (bytes: number) => void,
): AsyncGenerator<MailFile> {
  const whole = size <= HEAD_BYTES;
  const head = whole ? await readFile(path) : await readHead(path);
  if (isMbox(head)) {
    // A single mail often keeps the separator line of the mbox that it came from.
    const single = /\.eml$/i.test(path);
    let read = 0;
    const chunks = whole ? [head] : createReadStream(path, { highWaterMark: 256 * 1024 });
    for await (const { number, ...mail } of splitMbox(chunks)) {
      read += "bytes" in mail ? mail.bytes.length : MAX_MAIL_BYTES;
      onRead(read);
      yield { source: single && number === 1 ? path : `${path}#${number}`, ...mail };
    }
  } else if (!looksLikeMail(head)) {
    if (expected) throw mailUnreadable();
  } else if (size > MAX_MAIL_BYTES) {
    throw mailTooLarge();
  } else {
    yield { source: path, bytes: whole ? head : await readFile(path) };
  }
}

async function readHead(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function cannotOpen(path: string, cause: unknown): SortroomError {
  const missing = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
  return new SortroomError(
    missing ? "missing" : "invalid",
    {
      code: "file-unreadable",
      message: missing ? `There is no file or folder at ${path}.` : `${path} cannot be opened (${messageOf(cause)}).`,
      remedy: "Check the path, and that you may read it.",
      values: { path },
    },
    { cause },
  );
}
