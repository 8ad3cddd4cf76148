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
    greeting: "Dobrý den,",
    reply: (_name, answer) => `Dobrý den,\n\n${answer}\n\nS pozdravem\nJuniper Home`,
    topics: [
      {
        subjects: ["Dárkové balení", "Balení dárku", "Dotaz na dárkové balení"],
        answer: "Dárkové balení je u nás zdarma. Stačí ho zaškrtnout v košíku a ceny do balíku nepřikládáme.",
        questions: `Nabízíte dárkové balení?
          Je možné dárkové balení i u vázy?
          Kolik u vás stojí dárkové balení?
          Jde o svatební dar. Děláte dárkové balení?
          Jak si řeknu o dárkové balení?
          Prosím o dárkové balení. Jde to?
          Platí se za dárkové balení?
          Můžu si k nákupu přidat dárkové balení?
          Uděláte mi dárkové balení na dva hrnky?
          Kde si zvolím dárkové balení?
          Je dárkové balení za příplatek?
          Šlo by dárkové balení i u deky?
          Děláte dárkové balení k narozeninám?
          Je dárkové balení k dispozici?
          Můžu mít dárkové balení na konvici?
          Děláte dárkové balení i u velkých věcí?
          Na kolik vyjde dárkové balení?
          Uděláte dárkové balení na svíčku?
          Je dárkové balení zdarma?
          Jak přidám dárkové balení?
          Máte i dárkové balení?`,
      },
      {
        subjects: ["Otevírací doba prodejny", "Návštěva prodejny", "Kdy máte otevřeno?"],
        answer: "Prodejna má otevřeno od úterý do soboty, od 10 do 18 hodin. Přijít můžete kdykoli, bez objednání.",
        questions: `Kdy má vaše prodejna otevřeno?
          Má prodejna otevřeno v sobotu?
          Od kolika hodin má prodejna otevřeno?
          Má prodejna otevřeno i v pondělí?
          Do kolika má prodejna otevřeno?
          Má prodejna otevřeno i bez objednání?
          Které dny má prodejna otevřeno?
          Má prodejna otevřeno přes poledne?
          Má prodejna otevřeno v neděli?
          Má prodejna otevřeno odpoledne?
          Má vaše prodejna otevřeno večer?
          Do kdy má prodejna otevřeno v pátek?
          Má prodejna otevřeno zítra?
          Jak brzy má prodejna otevřeno?
          Má prodejna otevřeno každý den?
          Má vaše prodejna otevřeno pro veřejnost?
          Kdy má prodejna otevřeno tento týden?
          Má prodejna otevřeno v úterý?
          Jak dlouho má prodejna otevřeno?
          Má prodejna otevřeno ráno?
          Má vaše prodejna otevřeno o víkendu?`,
      },
      {
        subjects: ["Praní lnu", "Péče o len", "Jak prát lněné povlečení"],
        answer:
          "Len perte na 40 stupňů, s jemným prostředkem a bez aviváže. Sušte ho na šňůře, nebo v sušičce na nízkou teplotu.",
        questions: `Jak mám prát lněné prostěradlo?
          Na kolik stupňů můžu prát lněné povlečení?
          Dá se prát lněné povlečení v pračce?
          Jak nejlépe prát lněné ručníky?
          Můžu prát lněné povlečení a dát ho do sušičky?
          Mám prát lněné věci s aviváží?
          Jak prát lněné závěsy, aby se nesrazily?
          Je bezpečné prát lněné povlaky v pračce?
          Můžu prát lněné povlečení na šedesát?
          Jak prát lněné ubrousky?
          Mám prát lněné věci v ruce?
          V čem mám prát lněné povlečení?
          Jak prát lněné záclony?
          Smím prát lněné utěrky s aviváží?
          V jak teplé vodě prát lněné povlaky?
          Jak mám prát lněné osušky?
          Můžu prát lněné věci v pračce?
          Jak prát lněné polštáře?
          Na jaký program prát lněné povlečení?
          Jak poprvé prát lněné povlečení?
          Jak mám prát lněné ubrusy?`,
      },
    ],
  },
};
