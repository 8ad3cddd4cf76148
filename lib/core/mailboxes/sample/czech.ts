import type { Sample } from "./sample-mail.ts";

export const CZECH: Sample[] = [
  {
    minutesAgo: 11,
    from: ["Lucie Horáková", "lucie.horakova@posta.example"],
    subject: "Reklamace: prasklá mísa",
    text: "Dobrý den,\n\nsalátová mísa z objednávky 20402 má po druhém mytí prasklinu přes celé dno. Myla jsem ji jen v ruce. Ráda bych ji reklamovala. Mám ji poslat zpět, nebo stačí fotka?\n\nDěkuji,\nLucie Horáková",
  },
  {
    minutesAgo: 39,
    from: ["Petr Šimek", "simek.petr@schranka.example"],
    subject: "objednavka 20395",
    text: "Dobry den, balik mi porad nedorazil a platil jsem uz minuly ctvrtek. Muzete se na to prosim podivat? Od pondeli budu mimo Brno.\n\nDiky, Simek",
  },
  {
    minutesAgo: 73,
    from: ["Markéta Dvořáková", "marketa@kavarna-ulipy.example"],
    subject: "Doklad na firmu",
    text: "Dobrý den,\n\nu objednávky 20361 jsem zapomněla vyplnit firemní údaje. Můžete mi prosím vystavit fakturu na Kavárnu U Lípy s.r.o., Lipová 12, Olomouc?\n\nS pozdravem\nMarkéta Dvořáková",
  },
  {
    minutesAgo: 118,
    from: ["Ondřej Beneš", "ondra.benes@posta.example"],
    subject: "Osobní odběr",
    text: "Dobrý den,\n\ndá se u vás zboží vyzvednout osobně? Ty velké květináče bych nerad svěřoval dopravci. A máte otevřeno i v sobotu?\n\nOndřej Beneš",
  },
  {
    minutesAgo: 175,
    from: ["Jana Pokorná", "j.pokorna@schranka.example"],
    subject: "Odstoupení od smlouvy",
    text: "Dobrý den,\n\nchtěla bych vrátit lněný ubrus z objednávky 20310, převzatý minulou středu. Špatně jsem si změřila stůl. Peníze prosím pošlete na kartu, kterou jsem platila.\n\nJana Pokorná",
  },
  {
    minutesAgo: 255,
    from: ["Tereza Malá", "terka.mala@posta.example"],
    subject: "Hrnky Jalovec",
    text: "Dobrý den, budete ještě naskladňovat modré hrnky Jalovec 350 ml? Mám doma tři a chtěla bych sadu doplnit na šest. A můžou do myčky?\n\nTereza",
  },
  {
    minutesAgo: 340,
    from: ["Václav Kratochvíl", "kratochvil@dopis.example"],
    subject: "Žádost o výmaz",
    text: "Vážení,\n\nžádám o zrušení svého zákaznického účtu a o výmaz všech osobních údajů, které o mně vedete. Provedení mi prosím písemně potvrďte.\n\nVáclav Kratochvíl",
  },
  {
    minutesAgo: 430,
    from: ["Barbora Veselá", "bara.vesela@schranka.example"],
    subject: "Svatební dar",
    earlier:
      "Dobrý den,\n\nráda bych znala stav objednávky 20388. Je to svatební dar a potřebuji ho mít do pátku.\n\nBarbora Veselá",
    text: "Ještě doplním, že kdyby to bylo rychlejší, můžete balík poslat na výdejní místo v Táboře.\n\nB. Veselá",
  },
  {
    minutesAgo: 545,
    from: ["Zdeněk Urban", "z.urban@dopis.example"],
    subject: "Lampa z objednávky 20344",
    text: "Dobrý den,\n\nstolní lampa přišla s poškozeným stínidlem, na boku je promáčklé. Lampa svítí a jinak se nám líbí, stačilo by tedy poslat jen nové stínidlo.\n\nUrban",
  },
  {
    minutesAgo: 700,
    from: ["Alžběta Říhová", "betka.rihova@posta.example"],
    subject: "Děkuji",
    text: "Dobrý den, deka dnes přišla a maminka má obrovskou radost. Moc děkuji za rychlost i za krásné zabalení!\n\nAlžběta Říhová",
  },
  {
    minutesAgo: 880,
    from: ["Filip Čermák", "filip.cermak@schranka.example"],
    subject: "Dárkový poukaz nejde uplatnit",
    text: "Dobrý den,\n\ndostal jsem k narozeninám váš poukaz na 1 000 Kč, ale košík hlásí „neplatný kód“. Na poukazu je přitom platnost do konce června. Co s tím?\n\nFilip Čermák",
  },
  {
    minutesAgo: 1040,
    from: ["Simona Králová", "simona.kralova@dopis.example"],
    subject: "Jiný rozměr povlečení",
    text: "Dobrý den,\n\nomylem jsem objednala povlečení 140 × 200 místo prodlouženého. Je ještě zabalené. Šlo by ho vyměnit? Rozdíl v ceně samozřejmě doplatím. Objednávka 20302.\n\nSimona Králová",
  },
  {
    minutesAgo: 1180,
    from: ["Rychlý balík", "noreply@rychlybalik.example"],
    subject: "Svoz zásilek je objednán",
    text: "Kurýr u vás zítra mezi 13:00 a 15:00 vyzvedne 14 zásilek. Na tuto zprávu neodpovídejte.",
  },
  {
    minutesAgo: 1330,
    from: ["Radek Holub", "holub@stavby-holub.example"],
    subject: "Mimo kancelář: Potvrzení objednávky",
    text: "Dobrý den, do konce týdne jsem na dovolené. Na vaši zprávu odpovím po návratu.",
    headers: { "Auto-Submitted": "auto-replied" },
  },
];
