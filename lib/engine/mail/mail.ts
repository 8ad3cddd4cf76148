export interface Address {
  /** Empty when the header gives none. */
  name: string;
  /** In lower case. */
  address: string;
}

interface AttachmentInfo {
  name: string;
  type: string;
  size: number;
}

/** Why no reply may go out unless a person writes it. */
export type Automation = "bounce" | "report" | "auto-reply" | "bulk" | "no-reply" | "own";

/** A message as flows see it. It is plain JSON; HTML and attachment bytes are read from the source on demand. */
export interface Mail {
  /** Names the content: equal for a copy that was renumbered, moved or delivered to another of our mailboxes. */
  fingerprint: string;
  /** With angle brackets, like `references`. */
  messageId: string | null;
  /** References, then In-Reply-To; oldest first. */
  references: string[];
  from: Address | null;
  to: Address[];
  cc: Address[];
  /** Known only of our own sends, and in none of their headers. */
  bcc?: Address[];
  /** We sent it to somebody who had not asked for it: a new mail, a forward, or a reply with a changed To. */
  unasked?: true;
  /** Where a reply goes: Reply-To, or else From. */
  replyTo: Address | null;
  /** Further Reply-To addresses, which a person may add to Cc. */
  otherReplyTo?: Address[];
  /** Who wrote the mail that this one forwards or encloses. Only the forwarder's word vouches for it. */
  forwardedFrom?: Address;
  subject: string;
  /** The Date header in epoch milliseconds, or the arrival time when that is missing or invalid. */
  date: number;
  /** The whole readable body, unless it is `cut`. */
  text: string;
  /** What the sender newly wrote: the body without quoted mail, signatures, footers and banners. */
  newText: string;
  /** Quoted mail that no stored mail accounts for, so the sender may have written inside it. Only models read it. */
  doubtful?: string;
  /** The signature, footers and banners that `newText` leaves out. */
  signature?: string;
  /** It is too long to be read whole, so a request may stand in what only its source holds. */
  cut?: true;
  /** Nothing here can read it. */
  encrypted?: true;
  /** Its text names no character set and is not UTF-8, so accented letters may be wrong. */
  noCharset?: true;
  hasHtml: boolean;
  attachments: AttachmentInfo[];
  /** Unfolded, in order, with names in lower case. */
  headers: [name: string, value: string][];
  automated: Automation | null;
  /** For a bounce: the message that failed, and the server's reason. Null for a mere delay notice. */
  bounce: { messageId: string | null; recipient: string | null; reason: string } | null;
  /** The verdict of the receiving server. */
  dmarc: "pass" | "fail" | "unknown";
  /** The receiving server marked it as spam. */
  spam?: true;
}
