import { describe, expect, test } from "vitest";
import { mailText } from "#engine/mail/for-models.ts";
import { threadReader } from "#server/cli/triage-threads.ts";
import { letter, OURS, read } from "./letters.ts";

const REPLY = { Subject: "Re: Teapot", "In-Reply-To": "<ask@shop.example>" };
const HTML = { "Content-Type": "text/html; charset=utf-8" };
const SHOP = `Tea Shop <${OURS}>`;
const DANA = "Dana Kroupa <dana@home.example>";
const OUTLOOK = `________________________________\nFrom: ${SHOP}\nSent: Monday, May 4, 2026 9:00 AM\nTo: ${DANA}\nSubject: Re: Teapot`;

const HEADERS = Object.entries({
  "English Outlook": OUTLOOK,
  "French Outlook": `De\u00a0: ${SHOP}\nEnvoyé\u00a0: lundi 4 mai 2026 09:00\nÀ\u00a0: ${DANA}\nObjet\u00a0: Re: Teapot`,
  "Danish Outlook": `Fra: ${SHOP}\nSendt: 4. maj 2026 09:00\nTil: ${DANA}\nEmne: SV: Teapot`,
  "Swedish Outlook, with names only": "Från: Tea Shop\nSkickat: den 4 maj 2026 09:00\nTill: Dana\nÄmne: Re: Teapot",
  "Finnish Outlook, with names only":
    "Lähettäjä: Tea Shop\nLähetetty: maanantai 4. toukokuuta 2026 9.00\nVastaanottaja: Dana\nAihe: Teapot",
  "German Outlook, in bold": `*Von:* ${SHOP}\n*Gesendet:* Montag, 4. Mai 2026 09:00\n*An:* Dana\n*Betreff:* Kanne`,
  "Polish Outlook, double-spaced": `Od: ${SHOP}\n\nWysłano: 4 maja 2026 09:00\n\nDo: Dana\n\nTemat: Re: Teapot`,
  "Hungarian Outlook, wrapped": `Feladó: ${SHOP}\nElküldve: 2026. május 4. 9:00\nCímzett: ${DANA}; Ota\n<ota@home.example>\nTárgy: Kanna`,
  "Japanese Outlook": `差出人: ${SHOP}\n送信日時: 2026年5月4日 9:00\n宛先: Dana\n件名: Re: Teapot`,
  "Chinese Foxmail": `发件人：${SHOP}\n发送时间：2026-05-04 09:00\n收件人：Dana\n主题：Re: Teapot`,
  "Greek Outlook": `-----Αρχικό μήνυμα-----\nΑπό: Shop [mailto:sales@shop.example]\nΑποστολή: 4 Μαΐου 2026 9:00 πμ\nΠρος: Dana\nΘέμα: Τσαγιέρα`,
  "Czech Samsung": `-------- Původní zpráva --------\nOd: ${SHOP}\nDatum: 04.05.26 9:00 (GMT+01:00)\nKomu: Dana`,
  "Samsung, on one line": `-------- Messaggio originale --------Da: ${SHOP} Data: 04/05/26 09:00 (GMT+01:00) A: Dana Oggetto: Re: Teapot`,
  Zoho: `---- On Mon, 04 May 2026 09:00:00 +0200 ${SHOP} wrote ---`,
  "Zoho, wrapped": `---- On Mon, 04 May 2026 09:00:00 +0200 Tea Shop\n<${OURS}> wrote ---`,
  "Turkish Outlook, with names and another subject":
    "Kimden: Shop\nGönderildi: 4 Mayıs 2026 09:00\nKime: Dana Kroupa\nKonu: Demlik",
  "Arabic Outlook": `من: ${SHOP}\nتم الإرسال: ٤ مايو ٢٠٢٦ ٩:٠٠\nإلى: Dana\nالموضوع: إبريق`,
  "Turkish Zoho": `---- Pzt, 04 May 2026 09:00:00 +0200 tarihinde ${SHOP} yazdı ----`,
  "Zoho, with fields": `============ Original Message ============\nFrom: ${OURS}\nTo: Dana\nDate: Mon, 04 May 2026 09:00:00 +0200`,
  "Danish Gmail": `Den man. 4. maj 2026 kl. 09.00 skrev ${SHOP}:`,
  "French Gmail, wrapped": `Le lun. 4 mai 2026 à 09:00, Tea Shop <${OURS}> a\nécrit\u00a0:`,
  "Japanese Gmail": `2026年5月4日(月) 9:00 ${SHOP}:`,
  "Korean Gmail": `2026년 5월 4일 (월) 오전 9:00, ${SHOP}님이 작성:`,
  "Lithuanian Gmail": `2026-05-04, pr, 09:00 ${SHOP} rašė:`,
  "Swedish Apple Mail": `4 maj 2026 kl. 09:00 skrev ${SHOP}:`,
  "German Thunderbird": "Am 04.05.26 um 09:00 schrieb Tea Shop:",
  Yahoo: `On Monday, May 4, 2026 at 09:00:00 AM GMT+2, ${SHOP} wrote:`,
});

const marked = (text) => text.replace(/^/gm, "> ");

const QUESTIONS = `Hello Dana,

we are sorry about the teapot, and we will put it right as soon as we know a little more about it.
What is the order number?
What is wrong with it?
Do you want a refund or a replacement?
Colour?

-- 
Tea Shop
Exchange anything within 30 days`;

/** Dana's reply, read after the mail of ours that it answers. */
async function answer(body, headers = {}, ours = QUESTIONS) {
  const next = threadReader([OURS]);
  await next(Buffer.from(letter({ From: SHOP, To: DANA, "Message-ID": "<ask@shop.example>" }, ours)));
  return next(Buffer.from(letter({ ...REPLY, ...headers }, body)));
}

describe.each(HEADERS)("%s", (_, header) => {
  test("is a quote, marked or not, which stays doubtful while its mail is unknown", async () => {
    for (const quote of ["We can refund it.", marked("We can refund it.")]) {
      const mail = await read(letter(REPLY, `That is all.\n\n${header}\n\n${quote}`));
      expect(mail.newText).toBe("That is all.");
      expect(mail.doubtful).toContain("We can refund it.");
    }
  });

  test("hides nothing that was written below it", async () => {
    const mail = await answer(`See below.\n\n${header}\n\n${QUESTIONS}\n\nPay up, or my bank takes it back.`);
    expect(mail.newText).toBe("See below.\n\nPay up, or my bank takes it back.");
    expect(mail.doubtful).toBeUndefined();
  });
});

test.each([
  '<div class="gmail_quote"><div>On Mon, May 4, 2026 at 9:00 AM Shop wrote:</div><blockquote>We can refund it.</blockquote></div>',
  '<div class="moz-cite-prefix">Tea Shop kirjutas 04.05.2026 09:00:</div><blockquote type="cite">We can refund it.</blockquote>',
  `<hr><div id="divRplyFwdMsg"><b>Fra:</b> Shop &lt;<a href="mailto:${OURS}">${OURS}</a>&gt;<br><b>Sendt:</b> 4. mai 2026 09:00<br><b>Til:</b> Dana<br><b>Emne:</b> Kanne</div><p>We can refund it.</p>`,
  '<div class="yahoo_quoted"><div>Shop, Montag:</div><div>We can refund it.</div></div>',
  '<div class="zmail_extra"><div>We can refund it.</div></div>',
  '<div name="quote"><b>Gesendet:</b> Montag<div name="quoted-content">We can refund it.</div></div>',
])("the HTML container %s is a quote", async (quote) => {
  const mail = await read(letter({ ...REPLY, ...HTML }, `<p>That is all.</p>${quote}`));
  expect(mail.newText).toBe("That is all.");
  expect(mail.doubtful).toContain("We can refund it.");
});

test.each([
  "Here are the details.\nName: Dana Kroupa\nE-mail: dana@home.example\nDelivered: 4 May 2026 9:00\nWish: a refund",
  "E-mail: dana@home.example\nDelivered: 4 May 2026 9:00\nWish: a refund",
  "My trip was\nFrom: Prague\nTo: Brno\nDate: 4 May 2026 9:00\nand I want a refund.",
  "On 4 May 2026 I ordered from dana@home.example the following:\na teapot, for which I want a refund",
  "It came on 4 May 2026 at 9:00, and this is what was wrong:\nthe lid",
  "------ My complaint ------\nOrder: 30017\nWish: a refund",
])("a customer's own %j is no quote", async (body) => {
  expect((await read(letter(REPLY, body))).newText).toBe(body);
});

test("a sentence that introduces marked lines is kept", async () => {
  const mail = await read(letter(REPLY, "I want my money back because you wrote:\n> It ships today."));
  expect(mail.newText).toBe("I want my money back because you wrote:");
});

describe("compared with the mail that it quotes", () => {
  const inside = (...changes) => changes.reduce((text, [old, added]) => text.replace(old, `${old}${added}`), QUESTIONS);
  const rewrapped = (text) => text.replace(/(.{20,32}) /g, "$1\n");

  test.each([
    ["nothing", QUESTIONS, ""],
    ["nothing, in rewrapped lines", rewrapped(QUESTIONS), ""],
    [
      "answers on their own lines",
      inside(["number?", "\n[DK] 30017"], ["with it?", "\n[DK] The lid."]),
      "[DK] 30017\n\n[DK] The lid.",
    ],
    ["answers on the same lines", inside(["number?", " 30017"], ["Colour?", " - blue!"]), "30017\n\n- blue!"],
    ["an answer in the question's words", inside(["replacement?", "\nA refund"]), "A refund"],
    ["an answer that begins like the next question", inside(["number?", "\nWhat is that?"]), "What is that?"],
    ["an answer that ends like the question", inside(["with it?", "\nI dropped it"]), "I dropped it"],
    ["an answer within a sentence", inside(["a refund", " (yes, this)"]), "(yes, this)"],
    ["an answer in rewrapped lines", rewrapped(inside(["number?", " 30017"])), "30017"],
    ["an answer to the one line that was kept", "What is the order number? 30017", "30017"],
    [
      "nothing but a gateway's banner and footer",
      `CAUTION: This email came from outside the organisation. Do not open attachments.\n\n${QUESTIONS}\n\nThis e-mail is confidential. Return it to the sender.`,
      "",
    ],
    ["nothing but a link's target", inside(["Tea Shop", "<https://safe.example/?u=returns> [cid:image1.png]"]), ""],
  ])("a quote holds %s", async (_, quote, added) => {
    for (const body of [`${OUTLOOK}\n\n${quote}`, `On 4 May 2026 at 9:00, ${SHOP} wrote:\n${marked(quote)}`]) {
      const mail = await answer(`See below.\n\n${body}`);
      expect(mail.newText).toBe(`See below.\n\n${added}`.trim());
      expect(mail.doubtful).toBeUndefined();
    }
  });

  test("in a script without spaces", async () => {
    const ours = "ご連絡ありがとうございます。\n注文番号を教えてください。\n返金をご希望ですか。";
    const mail = await answer(`${OUTLOOK}\n\n${ours.replace("ください。", "ください。30017です。")}`, {}, ours);
    expect(mail.newText).toBe("30017です。");
  });

  test.each(["", "On Monday, the shop said\n", `---- On Mon, 04 May 2026 09:00:00 +0200 ${OURS} wrote ----`])(
    "a whole quote is known after %j",
    async (above) => {
      const mail = await answer(`Fine.\n\n${above}${inside(["Colour?", " Blue."])}`);
      expect(mail.newText).toMatch(/^Fine\.\n\n(On Monday, the shop said\n\n)?Blue\.$/);
    },
  );

  test("the unmarked end of a wrapped line is not new", async () => {
    const quote = marked(QUESTIONS).replace(" a little more about it.", "\na little more about it.");
    expect((await answer(`Fine.\n\n${quote}`)).newText).toBe("Fine.");
  });

  test("an older mail that we do not hold stays doubtful", async () => {
    const mail = await answer(
      `Fine.\n\n${OUTLOOK}\n\n${inside(["Colour?", " Blue."])}\n\n${OUTLOOK}\n\nWe can refund it.`,
    );
    expect(mail).toMatchObject({ newText: "Fine.\n\nBlue.", doubtful: "We can refund it." });
  });

  test("so does another mail of ours that shares only its greeting and signature", async () => {
    const other = "Hello Dana,\n\nwe can refund it.\n\n-- \nTea Shop\nExchange anything within 30 days";
    const headers = { References: "<ask@shop.example>", "In-Reply-To": "<unknown@shop.example>" };
    const mail = await answer(`Fine.\n\n${OUTLOOK}\n\n${other}`, headers);
    expect(mail.newText).toBe("Fine.");
    expect(mail.doubtful).toContain("we can refund it.");
  });
});

test("a model sees a doubtful quote under a mark, with both of its ends", async () => {
  const mail = await read(letter(REPLY, `See below.\n\n${OUTLOOK}\n\nFirst.\n${"Filler.\n".repeat(900)}Last.`));
  const shown = mailText(mail, 1500);
  expect(shown).toMatch(/See below\.\n\n\[Quoted from earlier mail.*First\..*Last\.$/s);
  expect(shown.length).toBeLessThan(1800);
});

describe("a forward", () => {
  const OTA = "Ota Malý <ota@far.example>";

  test.each([
    [
      "[EXTERNAL] FW: Cups",
      `From: ${OTA}\nSent: 4 May 2026 9:00\nTo: returns@shop.example\nSubject: Cups\n\nTwo are chipped.`,
    ],
    ["VS: Cups", `Fra: ${OTA}\nSendt: 4. maj 2026 09:00\nTil: returns@shop.example\nEmne: Cups\n\nTwo are chipped.`],
    [
      "Fwd: Cups",
      marked(`Begin forwarded message:\n\nFrom: ${OTA}\nSubject: Cups\nDate: 4 May 2026\n\nTwo are chipped.`),
    ],
    ["Re: Cups", `---------- Forwarded message ---------\nFrom: ${OTA}\n\nTwo are chipped.\n\n-- \nReturns Manager`],
  ])("under “%s” is new, and names its author", async (Subject, forward) => {
    const mail = await read(letter({ ...REPLY, Subject }, `For you.\n\n${forward}`));
    expect(mail.newText).toMatch(/^For you\..*\nTwo are chipped\.$/s);
    expect(mail.newText).not.toContain("returns@");
    expect(mail.forwardedFrom).toEqual({ name: "Ota Malý", address: "ota@far.example" });
  });

  test("of our own mail is a quote", async () => {
    const mail = await read(letter({ Subject: "Fwd: Teapot" }, `Still nothing.\n\n${OUTLOOK}\n\nWe can refund it.`));
    expect(mail.newText).toBe("Still nothing.");
    expect(mail.forwardedFrom).toBeUndefined();
  });
});
