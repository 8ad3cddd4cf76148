// Invented answers to Banking77's questions. Each list is one answer in several wordings.

export const GENERAL: Record<string, string[]> = {
  age_limit: [
    "You need to be at least 18 to open an account with us.",
    "Our accounts are for adults only, so the minimum age is 18. We have no product for children.",
    "Anyone aged 18 or over can sign up.",
    "Unfortunately we cannot accept customers under 18, even with a parent's consent.",
  ],
  change_pin: [
    "You can set a new PIN at any cash machine that shows our logo. Choose PIN services and follow the screen.",
    "To pick a different PIN, put your card into an ATM and select PIN services.",
    "PIN changes are done at a cash machine, under PIN services. The app cannot do it.",
    "Just visit the nearest ATM, open the PIN services menu and type the number you want.",
  ],
  exchange_rate: [
    "We use the interbank rate, which moves all day. You can see the live figure in the app.",
    "Currencies are converted at the real interbank rate at the moment of the exchange.",
    "Our rates follow the interbank market and carry no markup on weekdays.",
    "The price of each currency comes straight from the interbank market, so it changes constantly.",
  ],
  exchange_charge: [
    "Exchanging is free on weekdays. At weekends there is a 1% fee.",
    "There is no charge from Monday to Friday, and we add 1% on Saturdays and Sundays.",
    "You only pay for a conversion at the weekend, when it costs 1% of the amount.",
    "A fee of 1% applies while markets are closed. Otherwise it costs nothing.",
  ],
  top_up_limits: [
    "You can add up to £5,000 a day. The limit resets at midnight.",
    "Top-ups are capped at £5,000 in any one day.",
    "The most that an account takes per day is £5,000, however you pay it in.",
    "There is a daily ceiling of £5,000 on money added by card.",
  ],
  terminate_account: [
    "To close your account, move your money out, then tap Profile and Close account.",
    "Closing is done in the app under Profile. Please empty your balance first.",
    "Once your balance is zero, choose Close account in your profile. It takes effect at once.",
    "We are sad to see you go. Withdraw what is left and use the Close account button under Profile.",
  ],
  lost_or_stolen_card: [
    "Please freeze the card in the app straight away, then order a replacement under Cards.",
    "If your card has been lost or stolen, open Cards and tap Freeze. You can request a new one on the same screen.",
    "Use the Freeze switch in the app so that nobody can pay with it. A replacement is free.",
    "First freeze it from the Cards tab. After you have done that, the app offers you a new card.",
  ],
  card_delivery_estimate: [
    "Cards normally arrive within 7 working days of ordering.",
    "Delivery takes up to 7 working days, by ordinary post.",
    "Please allow 7 working days for the post to reach you.",
    "Your card should be with you no later than 7 working days after you order it.",
  ],
  passcode_forgotten: [
    "Tap Forgot passcode on the sign-in screen and we text you a code to set a new one.",
    "You can reset it yourself: choose Forgot passcode when the app opens and follow the steps.",
    "On the first screen there is a Forgot passcode link. It sends a code to your phone.",
    "No problem. Select Forgot passcode, enter the code that you received by SMS, and pick a new one.",
  ],
  country_support: [
    "We serve residents of the United Kingdom, Switzerland and the European Economic Area.",
    "Accounts are open to people who live in the UK, Switzerland or the EEA.",
    "For now you need an address in Europe: the EEA, Switzerland or Britain.",
    "Outside the EEA, the UK and Switzerland we are not available yet.",
  ],
  card_not_working: [
    "Check in the app that the card is not frozen, then try it once with chip and PIN.",
    "Most often the card is simply frozen. Unfreeze it under Cards and insert it rather than tapping.",
    "Please make sure it is unfrozen, and pay once by chip. If that fails, order a new one in the app.",
    "A chip and PIN payment usually wakes a card up. Also look whether the Freeze switch is on.",
  ],
  virtual_card_not_working: [
    "Virtual cards work online only, and a disposable one is good for a single payment. Generate a fresh one and retry.",
    "Each disposable number can be used once. Create a new virtual card in the app for the next purchase.",
    "Please delete the virtual card and make another, as some online shops refuse a number that was used before.",
    "Subscriptions do not accept disposable cards. Use a regular virtual card for those.",
  ],
  edit_personal_details: [
    "You can change your name, address and phone number under Profile, Personal details.",
    "Open your profile in the app and tap Personal details to update anything that has changed.",
    "All of that is editable in the Personal details section. A new name needs a photo of your ID.",
    "Go to Profile, then Personal details, make the change and press Save.",
  ],
  apple_pay_or_google_pay: [
    "Apple Pay and Google Pay both work for top-ups. Pick one under Add money.",
    "Choose Add money, then select Apple Pay or Google Pay as the method.",
    "Your phone's wallet is supported. It appears as an option on the Add money screen.",
    "Add a card to Google Pay or Apple Pay first. It then shows up when you add money.",
  ],
};

/** Answers that are true of one customer. `{amount}`, `{day}`, `{town}` and `{ref}` vary. */
export const SPECIFIC: Record<string, string[]> = {
  card_arrival: [
    "Your card left our printer this morning and is on its way.",
    "Good news: we posted it on {day}, tracking number {ref}.",
    "The courier has it in {town} and expects to deliver tomorrow.",
    "It went out with yesterday's post.",
  ],
  cancel_transfer: [
    "I have cancelled it. The money will be back in your account within an hour.",
    "That transfer is now stopped, and nothing will leave your account.",
    "Done, the payment of {amount} will not go out.",
    "We managed to catch it in time and reversed it.",
  ],
  transaction_charged_twice: [
    "You are right, the shop took {amount} twice. We refunded one of them.",
    "The duplicate has been removed from your statement.",
    "I can see both charges, and the second will drop off by {day}.",
    "We've sent the extra payment back to you.",
  ],
  declined_card_payment: [
    "The payment failed because your balance was too low.",
    "Our fraud filter stopped it. Your card is unblocked now.",
    "The shop in {town} entered a wrong expiry date.",
    "You reached your monthly limit of {amount}.",
  ],
  pending_top_up: [
    "Your top-up of {amount} is waiting for your bank's approval.",
    "It cleared a few minutes ago, so the money is there.",
    "The top-up is still with our payment provider, under reference {ref}.",
    "I pushed it through by hand.",
  ],
  Refund_not_showing_up: [
    "Please find the refund confirmation attached.",
    "The merchant released {amount} on {day}.",
    "Your refund reached us overnight and shows in your balance.",
    "Nothing from that shop has come in so far.",
  ],
};

export const OPENINGS = [
  "",
  "",
  "Thanks for getting in touch. ",
  "Thank you for your message. ",
  "Good question! ",
  "Sorry for the wait. ",
];
export const ENDINGS = [
  "",
  "",
  " Let us know if you need anything else.",
  " Hope this helps!",
  " Our help centre has more on this.",
];
export const ASIDES = [
  " I have also refunded the {amount} fee on your account.",
  " By the way, your new card was posted to {town} on {day}.",
  " Your case number is {ref}.",
];
export const HOLDING = "A colleague will look into this and get back to you.";
