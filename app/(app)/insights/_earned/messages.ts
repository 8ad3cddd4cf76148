import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    about:
      "A template may send itself once we can be 95% sure that people approve at least {threshold} of its drafts unedited. You decide, and {spotChecks} still wait as spot checks. Text that a model wrote always waits.",
    empty: {
      title: "No template waits for approval",
      body: "Publish a flow with a reply from a template, and its record will show here.",
    },
    noRecord: "Nobody has decided on a draft from this text yet.",
    record: "{unedited, number} of {count, plural, one {# correspondent} other {# correspondents}} unedited",
    afresh: "Counting afresh",
    bound: "at least {bound}",
    meter: "Lower bound, against the threshold of {threshold}",
    needed: "{count, plural, one {# more clean approval} other {# more clean approvals}} to go",
    automatic: "Sends itself",
    promotedBy: "Promoted by {name} on {date}.",
    demoted: {
      rejected: "Demoted, because a draft was rejected.",
      corrected: "Demoted, because a person corrected a mail that had reached it.",
      edited: "Demoted, because the template was edited.",
      rate: "Demoted, because its rate was no longer high enough.",
      person: "A person returned it to approval.",
    },
    promote: "Promote",
    demote: "Return to approval",
    confirm: {
      title: "Let {step} send itself?",
      body: "When mail reaches it on the rung {rung}, this text goes out with no approval, except for {spotChecks} of the drafts. A rejection, an edit to the template or a drop in the rate ends that.",
      action: "Send automatically",
    },
    rules: {
      open: "Threshold",
      title: "Threshold and spot checks",
      threshold: "Threshold, in percent",
      thresholdHint: "From 80 to 99. Raising it demotes templates that no longer reach it.",
      spotChecks: "Spot checks, in percent",
      spotChecksHint: "From 2 to 50, picked at random.",
      save: "Save",
    },
    cancel: "Cancel",
  },
  cs: {
    about:
      "Šablona se smí odesílat sama, jakmile je na 95 % jisté, že lidé schvalují bez úprav nejméně {threshold} jejích konceptů. Rozhodnete vy a {spotChecks} jich dál čeká na namátkovou kontrolu. Text od modelu čeká vždy.",
    empty: {
      title: "Žádná šablona nečeká na schválení",
      body: "Zveřejněte postup s odpovědí podle šablony a její výsledky se objeví zde.",
    },
    noRecord: "O žádném konceptu s tímto textem zatím nikdo nerozhodl.",
    record: "Bez úprav u {unedited, number} z {count, plural, one {# odesílatele} other {# odesílatelů}}",
    afresh: "Počítá se znovu",
    bound: "nejméně {bound}",
    meter: "Dolní mez oproti hranici {threshold}",
    needed: "{count, plural, few {Zbývají #} other {Zbývá #}} schválení bez úprav",
    automatic: "Odesílá se sama",
    promotedBy: "Povýšil(a) {name}, {date}.",
    demoted: {
      rejected: "Vrácena ke schvalování, protože byl zamítnut koncept.",
      corrected: "Vrácena ke schvalování, protože člověk opravil zprávu, která k ní došla.",
      edited: "Vrácena ke schvalování, protože byla upravena.",
      rate: "Vrácena ke schvalování, protože její úspěšnost už nestačila.",
      person: "Ke schvalování ji vrátil člověk.",
    },
    promote: "Povýšit",
    demote: "Vrátit ke schvalování",
    confirm: {
      title: "Má se {step} odesílat bez schválení?",
      body: "Když k šabloně zpráva dojde na příčce {rung}, odejde tento text bez schválení, kromě {spotChecks} konceptů. Zamítnutí, úprava šablony nebo pokles úspěšnosti to ukončí.",
      action: "Odesílat automaticky",
    },
    rules: {
      open: "Hranice",
      title: "Hranice a namátkové kontroly",
      threshold: "Hranice v procentech",
      thresholdHint: "Od 80 do 99. Zvýšení vrátí ke schvalování šablony, které jí už nedosahují.",
      spotChecks: "Namátkové kontroly v procentech",
      spotChecksHint: "Od 2 do 50, vybírají se náhodně.",
      save: "Uložit",
    },
    cancel: "Zrušit",
  },
});
