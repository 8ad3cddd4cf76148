/** Notices hold counts and links, never mail: chat rooms and push topics are read more widely than the inbox. */
export const WORDING = {
  en: {
    waiting: "Mail waits for you",
    overdue: "A reply is overdue",
    sync: "A mailbox has stopped working",
    recovered: "A mailbox was down, and works again",
    notSyncing: "not syncing",
    notSending: "cannot send",
    budget: "The model budget is nearly spent",
    digest: "Your mail this morning",
    test: "This is a test",
    testText: "Sortroom's notices will arrive here.",
    approval: "To approve",
    person: "For a person",
    problem: "Problems",
    unanswered: "Unanswered past the deadline",
    received: "Received in the last 24 hours",
    sent: "Sent in the last 24 hours",
    daily: "Spent today",
    monthly: "Spent this month",
  },
  cs: {
    waiting: "Čeká na vás pošta",
    overdue: "Odpověď je po termínu",
    sync: "Schránka přestala fungovat",
    recovered: "Schránka měla výpadek a už zase funguje",
    notSyncing: "nenačítá poštu",
    notSending: "nemůže odesílat",
    budget: "Rozpočet na model je téměř vyčerpán",
    digest: "Ranní přehled pošty",
    test: "Toto je zkouška",
    testText: "Sem budou chodit upozornění ze Sortroomu.",
    approval: "Ke schválení",
    person: "Pro člověka",
    problem: "Potíže",
    unanswered: "Bez odpovědi po termínu",
    received: "Přijato za posledních 24 hodin",
    sent: "Odesláno za posledních 24 hodin",
    daily: "Dnes utraceno",
    monthly: "Tento měsíc utraceno",
  },
};

export interface Notice {
  title: string;
  lines: string[];
  /** A page to open. Opening it decides nothing. */
  path: string;
}
