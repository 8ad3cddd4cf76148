import { brotliCompressSync, brotliDecompressSync, constants, deflateSync, inflateSync } from "node:zlib";

/** The first byte says which. Short mail is mostly the words of `dictionary`, and Brotli takes none in Node 22. */
const [DEFLATE, BROTLI] = [1, 2];
const SHORT = 4096;
const QUALITY = 5;
/** Each call's output buffer lives until a full collection, and would be 16 kB. */
const chunkSize = 1024;

/** Stored mail cannot be read without it, so it must never change. */
const dictionary = Buffer.from(
  [
    '"doubtful":"","signature":"","unasked":true,"automated":null,"bounce":null,"dmarc":"pass"}',
    '{"fingerprint":"","messageId":"<","references":[],"hasHtml":true,"attachments":[],"headers":[["from","',
    '"],["to","],["subject","],["date","],["message-id","<>"],["mime-version","1.0"],["content-type","text/plain',
    '{"from":{"name":"","address":""},"to":[{"name":"","address":""}],"cc":[],"subject":"Re: ","text":"',
    '","messageId":"<>","date":1,"fingerprint":"draft:","references":["<>"],"replyTo":{"name":"","address":"',
    '"},"newText":"","hasHtml":false,"attachments":[],"headers":[],"automated":"own","bounce":null,"dmarc":"unknown"}',
    "\0From: \r\nTo: \r\nSubject: Re: \r\nDate: Mon, Tue, Wed, Thu, Fri, Sat, Sun,  +0000\r\nMessage-ID: <>\r\n",
    "In-Reply-To: <>\r\nReferences: <>\r\nAuto-Submitted: auto-replied\r\nX-Auto-Response-Suppress: All\r\n",
    "X-Sortroom-Id: \r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nMIME-Version: 1.0\r\n",
    "Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: 7bit\r\n\r\n",
  ].join(""),
);

export function compress(plain: Buffer): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: plain.length };
  return Buffer.concat(
    plain.length <= SHORT
      ? [Buffer.of(DEFLATE), deflateSync(plain, { dictionary, chunkSize })]
      : [Buffer.of(BROTLI), brotliCompressSync(plain, { params, chunkSize })],
  );
}

export function decompress(bytes: Buffer): Buffer {
  const rest = bytes.subarray(1);
  return bytes[0] === DEFLATE ? inflateSync(rest, { dictionary }) : brotliDecompressSync(rest);
}
