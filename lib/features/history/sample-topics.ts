import type { Locale } from "#platform/base/languages.ts";

interface SampleTopics {
  /** One for each question. */
  names: string;
  domain: string;
  greeting: string;
  reply(name: string, answer: string): string;
  /** The last question of each has no answer. The rest are enough for some to be held back for the audition. */
  topics: { subjects: string[]; answer: string; questions: string }[];
}

/** What the sample shop was asked before it was connected. */
export const SAMPLE_TOPICS: Record<Locale, SampleTopics> = {
  en: {
    names: `Ada Ben Cleo Dev Edith Finn Greta Hugo Ines Jonas Kira Leo Mona Nils Olive Pavel Quinn Rosa Sam Tilda Umar Vera
  Will Xenia Yusuf Zoe Anton Alma Boris Carla Dylan Elsa Felix Gina Henry Iris Jack Kate Luca Maya Noah Oscar
      Paula Rita Simon Tara Uma Victor Wendy Yara Zack Abel Bella Colin Dora Eric Fay Glen Hazel Ivo June Kurt Lily`,
    domain: "postbox.example",
    greeting: "Hello,",
    reply: (name, answer) => `Hello ${name},\n\n${answer}\n\nBest wishes,\nJuniper Home`,
    topics: [
      {
        subjects: ["Gift wrapping", "Wrapping a present", "Gift wrap"],
        answer:
          "We gift wrap any order for free. Tick Gift wrap at the checkout, and we leave the prices out of the parcel.",
        questions: `Do you offer gift wrapping?
      Can you gift wrap a vase if I buy one?
      Is gift wrapping possible, and what does it cost?
      It is a wedding present. Could it come gift wrapped?
      How do I ask for gift wrap?
      I would like a present gift wrapped. Do you do that?
      Is there a charge for gift wrapping?
      Can my parcel be gift wrapped, please?
      Could you gift wrap two mugs for me?
          Where do I choose gift wrap?
          Does gift wrap cost extra?
          Can I have a blanket gift wrapped?
          Will you gift wrap a birthday present?
          Is gift wrap available?
          Can you gift wrap a teapot?
          Do you gift wrap large things too?
          How much is gift wrap?
          Could you gift wrap a candle?
          Do you gift wrap for free?
          Can I add gift wrap to a present?
          Do you gift wrap presents?`,
      },
      {
        subjects: ["Showroom hours", "Visiting the showroom", "When are you open?"],
        answer:
          "Our showroom is open Tuesday to Saturday, from 10 to 6. You are welcome to drop in without an appointment.",
        questions: `When is your showroom open?
      Is the showroom open on Saturdays?
      What are the opening hours of the showroom?
      Can I visit the showroom on a Monday?
      How late is the showroom open?
      Do I need an appointment to visit the showroom?
      Which days is the showroom open?
      What time does the showroom open?
      Is the showroom open on Sundays?
          Is the showroom open at lunchtime?
          Is your showroom open in the evening?
          Until when is the showroom open on Friday?
          Is the showroom open tomorrow?
          How early is the showroom open?
          Is the showroom open every day?
          Is your showroom open to the public?
          When is the showroom open this week?
          Is the showroom open on Tuesday?
          What hours is your showroom open?
          Is the showroom open in the morning?
          Is your showroom open at the weekend?`,
      },
      {
        subjects: ["Washing linen", "Linen care", "How to wash linen bedding"],
        answer:
          "Wash linen at 40 degrees with a mild detergent and no softener. Dry it on the line, or tumble dry it on low.",
        questions: `How should I wash your linen sheets?
      At what temperature can I wash the linen?
      Can the linen bedding go in the washing machine?
      What is the best way to wash linen?
      Can I wash and tumble dry the linen duvet cover?
      Should I use softener when I wash the linen?
      How do I wash linen so that it does not shrink?
      Is it safe to machine wash the linen pillowcases?
      Can I wash linen at 60 degrees?
          How do I wash the linen napkins?
          Should I wash linen by hand?
          Which detergent should I use to wash linen?
          How do I wash linen curtains?
          Can I wash linen with softener?
          How warm can I wash linen?
          How do I wash linen towels?
          Can I wash linen in the machine?
          How should I wash linen cushions?
          What programme do I use to wash linen?
          How do I wash linen for the first time?
          How do I wash the linen tablecloth?`,
      },
    ],
  },
  cs: {
    names: `Adam Blanka Cyril Dana Emil Filip Gabriela Hana Ivan Jitka Karel Lenka Marek Nela Olga Patrik Radka Simona
      Tereza Viktor Zuzana Alice Bohumil David Eva Iveta Jakub Aneta Boris Daniel Erika Franta Gita Helena Igor Jan
      Klaudie Libor Milan Nikola Ondra Pavla Robert Sandra Tibor Vlasta Vojta Zdenka Alois Barbora Denisa Edita Hynek
      Irena Josef Kamila Ludmila Martin Norbert Otakar Petra Renata Stanislav`,
    domain: "posta.example",
    // After this greeting, a Czech letter goes on in lower case.
    greeting: "Dobrý den,",
    reply: (_name, answer) => `Dobrý den,\n\n${answer}\n\nS pozdravem\nJuniper Home`,
    topics: [
      {
        subjects: ["Dárkové balení", "Balení dárku", "Dotaz na dárkové balení"],
        answer: "dárkové balení je u nás zdarma. Stačí ho zaškrtnout v košíku a ceny do balíku nepřikládáme.",
        questions: `nabízíte dárkové balení?
          je možné dárkové balení i u vázy?
          kolik u vás stojí dárkové balení?
          jde o svatební dar. Děláte dárkové balení?
          jak si řeknu o dárkové balení?
          prosím o dárkové balení. Jde to?
          platí se za dárkové balení?
          můžu si k nákupu přidat dárkové balení?
          uděláte mi dárkové balení na dva hrnky?
          kde si zvolím dárkové balení?
          je dárkové balení za příplatek?
          šlo by dárkové balení i u deky?
          děláte dárkové balení k narozeninám?
          je dárkové balení k dispozici?
          můžu mít dárkové balení na konvici?
          děláte dárkové balení i u velkých věcí?
          na kolik vyjde dárkové balení?
          uděláte dárkové balení na svíčku?
          je dárkové balení zdarma?
          jak přidám dárkové balení?
          máte i dárkové balení?`,
      },
      {
        subjects: ["Otevírací doba prodejny", "Návštěva prodejny", "Kdy máte otevřeno?"],
        answer: "prodejna má otevřeno od úterý do soboty, od 10 do 18 hodin. Přijít můžete kdykoli, bez objednání.",
        questions: `kdy má vaše prodejna otevřeno?
          má prodejna otevřeno v sobotu?
          od kolika hodin má prodejna otevřeno?
          má prodejna otevřeno i v pondělí?
          do kolika má prodejna otevřeno?
          má prodejna otevřeno i bez objednání?
          které dny má prodejna otevřeno?
          má prodejna otevřeno přes poledne?
          má prodejna otevřeno v neděli?
          má prodejna otevřeno odpoledne?
          má vaše prodejna otevřeno večer?
          do kdy má prodejna otevřeno v pátek?
          má prodejna otevřeno zítra?
          jak brzy má prodejna otevřeno?
          má prodejna otevřeno každý den?
          má vaše prodejna otevřeno pro veřejnost?
          kdy má prodejna otevřeno tento týden?
          má prodejna otevřeno v úterý?
          jak dlouho má prodejna otevřeno?
          má prodejna otevřeno ráno?
          má vaše prodejna otevřeno o víkendu?`,
      },
      {
        subjects: ["Praní lnu", "Péče o len", "Jak prát lněné povlečení"],
        answer:
          "len perte na 40 stupňů, s jemným prostředkem a bez aviváže. Sušte ho na šňůře, nebo v sušičce na nízkou teplotu.",
        questions: `jak mám prát lněné prostěradlo?
          na kolik stupňů můžu prát lněné povlečení?
          dá se prát lněné povlečení v pračce?
          jak nejlépe prát lněné ručníky?
          můžu prát lněné povlečení a dát ho do sušičky?
          mám prát lněné věci s aviváží?
          jak prát lněné závěsy, aby se nesrazily?
          je bezpečné prát lněné povlaky v pračce?
          můžu prát lněné povlečení na šedesát?
          jak prát lněné ubrousky?
          mám prát lněné věci v ruce?
          v čem mám prát lněné povlečení?
          jak prát lněné záclony?
          smím prát lněné utěrky s aviváží?
          v jak teplé vodě prát lněné povlaky?
          jak mám prát lněné osušky?
          můžu prát lněné věci v pračce?
          jak prát lněné polštáře?
          na jaký program prát lněné povlečení?
          jak poprvé prát lněné povlečení?
          jak mám prát lněné ubrusy?`,
      },
    ],
  },
};
