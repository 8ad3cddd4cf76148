import { expect, test } from "vitest";
import { mailText } from "#engine/mail/for-models.ts";
import { writtenIn } from "#engine/steps/variables.ts";
import { letter, read } from "./letters.ts";

const ASKED = "Do you sell oolong?";

test.each([
  "CAUTION: This email originated from outside of the organization. Do not click links or open attachments unless you recognize the sender and know the content is safe.",
  "[EXTERNAL EMAIL]",
  "WARNING: External sender. Never exchange passwords by mail.",
  "You don't often get email from dana@home.example. Learn why this is important <https://learn.example/sender>",
  "This Message Is From an External Sender\nThis message came from outside your organization.",
  "POZOR: Tento e-mail přišel od externího odesílatele. Neklikejte na odkazy a neotevírejte přílohy.",
  "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Öffnen Sie keine Anhänge.",
  "ATTENTION : ce courriel provient de l'extérieur de l'organisation. Ne cliquez pas sur les liens.",
])("the banner %j is not what they wrote", async (banner) => {
  for (const gap of ["\n\n", "\n"])
    expect(await read(letter({}, `${banner}${gap}kettle arrived dented`))).toMatchObject({
      newText: "kettle arrived dented",
      signature: banner,
    });
});

test.each([
  ["", "-- \nDana Kroupa\nHead of Returns"],
  ["", "--\nDana Kroupa, Cups Ltd\n\nFree returns on all cups!"],
  ["", "-- \nDana\nNo refund is given on our courses."],
  ["Best,\nDana", "\nOur terms of sale and our returns policy apply."],
  ["", "Please return it to the sender if it reached you by mistake."],
  ["", "Your personal data is processed in line with the law. To complain, write to our office."],
  ["", "Sent from my Galaxy via Exchange"],
  ["Kind regards,\nD. Kroupa", "Returns Manager\nCups Ltd\nTel: +420 555 010 203"],
  ["Kind regards,", "Dana Kroupa | Refund Desk | www.cups.example"],
  ["Kind regards,\n\nDana", "\nExchange Administrator\n\nCups Ltd\nwww.cups.example/returns"],
  ["S pozdravem\nDana Kroupová", "vedoucí oddělení reklamací\nHrnky s.r.o."],
  ["Terveisin\n\nAino Virta", "Refund Desk\nKupit Oy"],
  [
    "",
    "This e-mail and any files with it are confidential. If you are not the intended\nrecipient, return it to us and delete it.",
  ],
  ["", "DISCLAIMER\nAny use by others is prohibited. Return it to the sender."],
  ["Dana Kroupa", "We handle your personal data with care. See our privacy policy."],
  ["", "Tento e-mail je důvěrný. Pokud nejste jeho adresátem, vraťte jej odesílateli."],
  ["", "Diese E-Mail enthält vertrauliche Informationen. Senden Sie sie an den Absender zurück."],
  ["", "Ce message est confidentiel. Merci de le retourner à l'expéditeur."],
  ["", `-- \nAino Virta\n\n${"Viesti on luottamuksellinen ja tarkoitettu vain vastaanottajalle. ".repeat(5).trim()}`],
])("below %j, neither is %j", async (kept, footer) => {
  const mail = await read(letter({}, `${ASKED}\n\n${kept}\n${footer}`));
  expect(mail.newText).toBe(`${ASKED}\n\n${kept}`.trim());
  expect(mailText(mail, 2000)).toContain(`[The signature, footers and banners`);
});

test.each([
  "P.S. The last teapot leaks.",
  "ps cancel the cups",
  "The last teapot leaks.",
  "Oh, and could you cancel the cups?",
  "also cancel the cups",
  "Order no. 30017",
  "Erase all personal data under the GDPR.",
  "A ještě chci vrátit konvici",
  "Please delete my personal data, as your privacy policy promises.",
  "If you have received this parcel in error, send it back, your courier said.",
])("%j is kept below any signature and footer", async (words) => {
  for (const above of [
    "Regards,\nDana Kroupa\n",
    "Regards,\nDana Kroupa\nCups Ltd\n\n",
    "-- \nDana Kroupa\nCups Ltd\n\n",
    "Sent from my iPhone\n\n",
    "This message is confidential.\n",
  ])
    expect((await read(letter({}, `${ASKED}\n\n${above}${words}`))).newText).toContain(words);
});

test.each([
  "Please send it to:\nDana Kroupa\nReturns Desk\nLipová 12",
  "Use my new address.\n\nDana Kroupa\nLipová 12\n110 00 Praha",
  "Hello.\n--\nThe teapot leaks, and the cups are chipped.\nBoth came on Monday.",
  "I received this email in error. Remove my personal data.",
  "Thanks!\nRefund Please",
  "Two things are wrong.\n\nBroken Lid\nsee https://photos.example/1\nwrong colour sent",
  "The courier will return it to the sender.",
  "Name\nDana Kroupa\nTopic\nRefund\nPhone\n+420 555 010 203",
  "The external drive that you sent is broken.",
  "Your email said that the parcel was left outside the company gate, but it is not there.",
  "Your message was not delivered as confidential mail. Refund the fee.",
  "Sent the iPhone back on Monday",
])("all of %j is what they wrote", async (body) => {
  expect((await read(letter({}, body))).newText).toBe(body);
});

test("rules do not read a gateway's subject tag", async () => {
  expect(writtenIn([await read(letter({ Subject: "[EXTERNAL TO EXCHANGE] Oolong" }, ASKED))])).toBe(`Oolong\n${ASKED}`);
});
