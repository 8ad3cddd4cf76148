import { expect, test } from "vitest";
import { particularIn } from "#features/topics/particulars.ts";

const lines = (text) => text.trim().split(/\s*\n\s*/);

const PARTICULAR = {
  en: lines(`Your order left this morning.
    I have cancelled it.
    I've gone ahead and refunded the fee.
    We sent a replacement.
    It has been cancelled.
    That's done.
    Please find your invoice attached.
    Your parcel is with the courier.
    Your account is now unlocked.
    The payment was declined by your bank.
    The transfer arrived safely.
    Your parcel shipped and should be with you soon.
    I can see two charges.
    Your balance is £40.
    We are sending you a new one.
    A new card is on its way to you.
    I'll chase the courier.
    We took the fee off.
    The refund is in your account.
    Nothing is blocked on your card any more.
    Cancelled as requested.
    Our records show no such order.
    Sorry, your order was held at customs.
    Your new PIN should arrive by Friday.
    Your card expires in March 2027.
    The charge comes from your gym membership.
    Your dispute is open and a colleague will call you.
    Refund issued, sorry about that.
    You have three pending payments.
    Your transfer is expected on the 14th.
    There is a hold on your account.
    Your address is updated.
    The fee is waived for you this time.
    Your subscription ends on 1 May.
    We couldn't find any payment from you.
    Here is the receipt you asked for.
    Cards usually take a week, and yours left today.
    That was a test payment.
    We owe you £15.
    Both attempts failed.`),
  cs: lines(`Objednávku jsem zrušila.
    Balík odešel dnes ráno.
    Fakturu posílám v příloze.
    Vaše zásilka je na cestě.
    Peníze jsme vám vrátili.
    Platba byla zamítnuta.
    Objednávka je zrušena.
    Kurýr si balík vyzvedl.`),
  de: lines(`Ich habe die Bestellung storniert.
    Ihr Paket wurde gestern verschickt.`),
  fr: lines(`J'ai annulé votre commande.
    Votre colis est parti ce matin.`),
};

const GENERAL = {
  en: lines(`We are open on weekdays from nine to five, and on Saturdays until noon.
    We are open Monday to Friday.
    Cards are sent within three days.
    If your card has been stolen, freeze it in the app.
    Once your payment has been processed, we send a receipt.
    Payments that were declined are never charged.
    Your PIN is shown in the app.
    Your money is protected up to £85,000.
    We have no fees.
    The fee charged by your bank is not ours.
    Send us the date and we will look into it.
    The shop may have charged you twice by mistake.
    I am sorry to hear that your card was declined.
    A declined payment usually means that the card has expired.
    Transfers usually arrive within two working days.
    You can put the invoice in the box.
    Use the code that you received by SMS.
    We accept Visa and Mastercard, and you can get a second card for a fee.
    A top-up stays pending until your bank has confirmed it.
    Check that the card is activated and has not expired.
    The rate applied depends on the day.
    We use the interbank rate, updated every minute.
    Disposable cards get a new number after each payment.
    You can see today's rate in the app.
    I am afraid that we do not ship abroad.
    We will never ask for your PIN.
    We will text you when it ships.
    Your limit resets every month.
    Your PIN is blocked after three wrong attempts.
    Your new card will arrive within 5 working days.
    We will send you a new card automatically before the old one expires.
    Please check you entered the right details.
    The app shows which payments have been declined and why.
    This usually happens because the merchant has not claimed the money yet.
    Your money is safe with us.
    You can order one today in the app.`),
  cs: lines(`Zboží můžete vrátit do 30 dnů.
    Pokud balík nedorazil do týdne, napište nám.
    Peníze pošleme zpět, jakmile k nám balík dorazí.
    Fakturu najdete ve svém účtu.
    Balíky posíláme Zásilkovnou.
    Pravidla a čísla účtů najdete na webu.
    Heslo si změníte v nastavení.`),
  de: lines(`Sie können die Ware innerhalb von 30 Tagen zurücksenden.
    Wir haben von Montag bis Freitag geöffnet.`),
  fr: lines("Vous pouvez changer votre code dans l'application."),
};

const judged = (sentences) =>
  Object.entries(sentences).flatMap(([language, all]) =>
    all.map((text) => ({ text, kind: particularIn(text, language) })),
  );

test("what happened to one customer, what was done for them and what was attached is told from a general answer", () => {
  expect.soft(judged(PARTICULAR).filter(({ kind }) => !kind)).toEqual([]);
  expect(judged(GENERAL).filter(({ kind }) => kind)).toEqual([]);
});
