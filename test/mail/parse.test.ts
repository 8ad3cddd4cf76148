import { describe, expect, test } from "vitest";
import { readContent } from "#engine/mail/content.ts";
import { MAX_MAIL_BYTES } from "#engine/mail/limits.ts";
import { ARRIVAL, letter, multipart, OURS, read } from "./letters.ts";

const html = (body) => letter({ "Content-Type": "text/html" }, body);
const file = (name, content) =>
  `Content-Type: text/csv\nContent-Disposition: attachment; filename="${name}"\n\n${content}`;

test("an ordinary reply is read into plain data", async () => {
  const mail = await read(
    letter({ Cc: "Family: Ota <OTA@Home.example>;", "In-Reply-To": "<b@x>", References: "<a@x>\n <b@x>" }),
  );
  expect(mail).toMatchObject({
    messageId: "<teapot@home.example>",
    references: ["<a@x>", "<b@x>"],
    from: { name: "Dana Kroupa", address: "dana@home.example" },
    to: [{ name: "", address: OURS }],
    cc: [{ name: "Ota", address: "ota@home.example" }],
    replyTo: { address: "dana@home.example" },
    subject: "A cracked teapot",
    date: Date.UTC(2026, 4, 5, 8, 30),
    text: "The lid arrived in two pieces.",
    automated: null,
    dmarc: "unknown",
  });
});

describe("mail as it really arrives", () => {
  test("Czech in ISO-8859-2", async () => {
    const headers = {
      "Content-Type": "text/plain; charset=iso-8859-2",
      "Content-Transfer-Encoding": "quoted-printable",
    };
    expect((await read(letter(headers, "=BElu=BBou=E8k=FD"))).text).toBe("žluťoučký");
  });

  test("a letter cut between two encoded words", async () => {
    expect((await read(letter({ Subject: "=?utf-8?B?xA==?= =?utf-8?B?jGFq?=" }))).subject).toBe("Čaj");
  });

  test.each([null, "soon", "week 5", "Mon, 1 Jan 3026 10:00:00 +0000"])(
    "the date %s gives way to the arrival",
    async (date) => {
      expect((await read(letter({ Date: date }))).date).toBe(ARRIVAL);
    },
  );

  test.each([
    ["a byte order mark", `\ufeff${letter()}`],
    ["blank lines above", `\r\n\r\n${letter()}`],
    ["an mbox separator", `From dana Tue May  5 10:30:00 2026\n${letter()}`],
    ["Unix line endings", letter().replaceAll("\r", "")],
    ["old Mac line endings", letter().replaceAll("\n", "")],
  ])("saved with %s, it reads the same", async (_, source) => {
    expect(await read(source)).toEqual(await read(letter()));
  });

  test("a subject broken in two does not hide the headers below it", async () => {
    const mail = await read("Subject: Order\nof two cups\nFrom: dana@home.example\n\nWhen?");
    expect(mail).toMatchObject({ subject: "Order of two cups", from: { address: "dana@home.example" }, text: "When?" });
  });

  test("a multipart whose boundary never occurs keeps its text", async () => {
    expect((await read(letter({ "Content-Type": "multipart/mixed; boundary=lost" }))).text).toContain("two pieces");
  });

  test("HTML stands in for a blank plain part, with table cells apart", async () => {
    const page =
      "<title>x</title><style>p{color:red}</style><h1>Cups &amp; pots</h1><table><tr><td>Cup<td>2<tr><td>Pot<td>1</table>";
    const mail = await read(multipart("alternative", ["\n ", `Content-Type: text/html\n\n${page}`]));
    expect(mail).toMatchObject({ text: "Cups & pots\n\nCup 2\nPot 1", hasHtml: true });
  });

  test("NUL is taken out of everything", async () => {
    const mail = await read(letter({ Subject: "=?utf-8?Q?a=00b?=", "X-Note": "c\0d" }, "e\0f"));
    expect(mail).toMatchObject({ subject: "ab", text: "ef", headers: expect.arrayContaining([["x-note", "cd"]]) });
  });

  test("attachments get safe names, and their bytes come in the same order", async () => {
    const source = multipart("mixed", ["\nSee these.", file("../up.csv", "1,2"), file("", "3")]);
    expect((await read(source)).attachments).toEqual([
      { name: ".._up.csv", type: "text/csv", size: 3 },
      { name: "attachment-2", type: "text/csv", size: 1 },
    ]);
    const { attachments } = await readContent(Buffer.from(source));
    expect(attachments.map(({ bytes }) => String(bytes))).toEqual(["1,2", "3"]);
  });
});

describe("limits", () => {
  const nested = Array.from({ length: 60 }, (_, n) => `Content-Type: multipart/mixed; boundary=b${n}x\n\n--b${n}x\n`);

  test.each([
    ["too many bytes", "mail-too-large", () => Buffer.alloc(MAX_MAIL_BYTES + 1)],
    ["too many lines", "mail-too-large", () => letter() + "\n".repeat(2_100_000)],
    ["huge headers", "mail-too-large", () => letter({ "X-Padding": "a".repeat(600_000) })],
    ["too many parts", "mail-too-large", () => multipart("mixed", Array(2100).fill("\na"))],
    ["nested parts", "mail-too-deep", () => nested.join("")],
    ["nested mails", "mail-too-deep", () => "Content-Type: message/rfc822\n\n".repeat(12) + letter()],
    ["nothing", "mail-unreadable", () => ""],
    ["a document", "mail-unreadable", () => "%PDF-1.7\nDate: today\n"],
  ])("%s: %s", async (_, code, source) => {
    await expect(read(source())).rejects.toMatchObject({ problem: { code } });
  });

  test.each(["<div>", "<b><a href=x>", "<blockquote>", "<title/><i>"])(
    "the words in 50,000 nested %s are read",
    async (tag) => {
      expect((await read(html(`${tag.repeat(50_000)}Where is &quot;it&quot;?`))).text).toBe('Where is "it"?');
    },
  );
});

describe("the fingerprint", () => {
  const fingerprint = async (source) => (await read(source)).fingerprint;
  const withFile = (content) => multipart("mixed", ["\nHello", file("a.csv", content)]);

  test("survives another route, other line endings and another transfer encoding", async () => {
    const original = await fingerprint(letter({}, "Hello"));
    expect(await fingerprint(`Received: by mx\r\nDelivered-To: b@x\r\n${letter({}, "Hello")}`)).toBe(original);
    expect(await fingerprint(letter({ "Content-Transfer-Encoding": "base64" }, "SGVsbG8="))).toBe(original);
    expect(await fingerprint(withFile("1\n2").replaceAll("\r", ""))).toBe(await fingerprint(withFile("1\n2")));
  });

  test("tells apart mails that share a Message-ID", async () => {
    const others = [{ Subject: "Other" }, { From: "ota@home.example" }, { "Reply-To": "ota@home.example" }];
    const mails = [
      letter(),
      letter({}, "Other"),
      ...others.map((headers) => letter(headers)),
      withFile("1"),
      withFile("2"),
    ];
    expect(new Set(await Promise.all(mails.map(fingerprint))).size).toBe(mails.length);
  });
});

describe("the newly written text", () => {
  const QUESTION = "Is Friday fine?";

  test.each([
    ["above a quote", `Yes.\n\nOn Mon, 4 May 2026 at 09:00, Shop <${OURS}> wrote:\n> ${QUESTION}`, "Yes."],
    [
      "above a wrapped introduction",
      `Yes.\n\nOn Mon, 4 May 2026 at 09:00, Shop <\n${OURS}> wrote:\n\n> ${QUESTION}`,
      "Yes.",
    ],
    [
      "between and below quotes",
      `Dne 4. 5. 2026 v 9:00 Obchod napsal(a):\n> Pátek?\n\nAno.\n\n> Ráno?\n\nNe.`,
      "Ano.\n\nNe.",
    ],
    ["in Outlook", `Yes.\n\n______________\nFrom: Shop\nSent: Monday\nTo: Dana\nSubject: Day\n\n${QUESTION}`, "Yes."],
    ["in Czech Outlook", `Ano.\n\nOd: Obchod\nOdesláno: pondělí\nKomu: Dana\nPředmět: Den\n\nPátek?`, "Ano."],
    ["in Seznam", `Ano.\n---------- Původní e-mail ----------\nOd: Obchod\n"Pátek?"`, "Ano."],
    [
      "with prose that looks like an introduction",
      "Hello.\nThe courier wrote:\nnobody home",
      "Hello.\nThe courier wrote:\nnobody home",
    ],
    [
      "with words after a greeting",
      "Best regards,\nDana\n\nPS: Refund, please.",
      "Best regards,\nDana\n\nPS: Refund, please.",
    ],
  ])("%s", async (_, body, newText) => {
    expect(await read(letter({ Subject: "Re: Day" }, body))).toMatchObject({ newText, text: body });
  });

  test("leaves out an HTML quote", async () => {
    expect((await read(html(`<p>Yes.</p><blockquote>${QUESTION}</blockquote>`))).newText).toBe("Yes.");
  });

  test.each(["New message from the web", "Fwd: Cups"])("keeps the header block in “%s”", async (subject) => {
    const body = "For you:\nFrom: Dana\nDate: Monday\nSubject: Cups\n\nI want a refund.";
    expect((await read(letter({ Subject: subject }, body))).newText).toBe(body);
  });
});

test.each([
  ["pass", "mx.shop.example; dmarc=pass (p=none) header.from=home.example", "mx.shop.example"],
  [
    "pass",
    "mx3.shop.example; spf=pass\nAuthentication-Results: mx3.shop.example; dmarc=pass header.from=home.example",
    "shop.example",
  ],
  ["pass", "spf=pass smtp.mailfrom=home.example; dmarc=pass action=none header.from=home.example;", "microsoft"],
  ["fail", "mx.shop.example; dmarc=fail header.from=home.example", undefined],
  ["unknown", "mx.shop.example; dmarc=pass header.from=home.example", undefined],
  ["unknown", "mx.other.example; dmarc=pass header.from=home.example", "mx.shop.example"],
  ["unknown", "mx.shop.example; dmarc=pass header.from=other.example", "mx.shop.example"],
  ["unknown", 'mx.shop.example; spf=none smtp.mailfrom="; dmarc=pass header.from=home.example "@x', "mx.shop.example"],
  [
    "unknown",
    "mx.top.example; none\nAuthentication-Results: mx.shop.example; dmarc=pass header.from=home.example",
    "mx.shop.example",
  ],
])("DMARC is %s for %s", async (verdict, header, authservId) => {
  expect((await read(letter({ "Authentication-Results": header }), { authservId })).dmarc).toBe(verdict);
});
