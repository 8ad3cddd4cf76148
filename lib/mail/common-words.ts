/**
 * Everyday words of short customer mail, without accents. A word that several languages share is listed under each,
 * so that it counts for none of them against the others.
 */
export const COMMON_WORDS: Record<string, string> = {
  cs: `a aby ahoj ale ani ano asi az balicek balik baliku bez bohuzel bude budu by bych bychom byl byla bylo byste
    cekam cena chci chtel chtela chybi cislo co den dekuji dekuju dekujeme dik diky dnes dny do doba dobry doprava
    dorazi doruceni dostal dostala dotaz faktura fakturu hezky ja jak jaka jake jaky jde je jeho jen jeste jestli jiz
    jsem jsi jsme jsou jste k kde kdo kdy kdyz kolik ktera ktere ktery lze ma mam mame mate me mel mela mi mne moc mohl
    mohla mohu moje moji mozne mozno muj muze muzete muzu na nabidku nam ne nebo nedorazil nedorazila nefunguje nejde
    nelze nemam nemohu nemuzu neni neprisel neprisla nic o objednal objednala objednavce objednavka objednavku
    objednavky od odpoved omlouvam otevreno pak penez penize platba platbu po pokud porad poradku poslat poslete
    potrebuji potrebuju potvrzeni pozdravem predem preji pres pri prijde prisel prisla prislo pro proc prosim protoze
    rad rada reklamace reklamaci reklamovat s se si skladem smlouvy stale stoji tak take taky ten tento to tuto tyden u
    ucet uctu uz v vam vas vase vasi vcera ve vecer velikost vraceni vratit vse vsechno vymenit vyrizeni z za zadny
    zaplatil zaplatila zasilka zasilku zaslani zatim zbozi zda zdravim ze zitra zmena zmenit zpet zpravu zrusit`,
  sk: `a aby ahoj aj ak aka ake ako aky ale alebo ani ano asi az balicek balik bez bohuzial bol bola bolo bude budem by
    cakam cena cez chcel chcela chcem chyba ci cislo co dakujem dakujeme den dnes do dobry doprava dorazi dorucenie
    dostal dostala este faktura fakturu ja je jeho k kde ked kedy kolko kto ktora ktore ktory len ma mam mame mate mi
    mne mohol moj moja moju moze mozem mozete mozne na nam nefunguje nemam nemozem neprisiel neprisla nic nie o objednal
    objednala objednavka objednavke objednavku objednavky od odpoved otvorene pekny peniaze platba platbu po poslat
    poslete potrebujem pozdravom prajem pre preco pretoze pri pride prisiel prisla prosim rad rada reklamacia reklamaciu
    reklamovat s sa si sme som stale ste stoji su tak ten tento tiez to tovar tovaru tuto u ucet uctu uz v vam vas vasa
    vase vcera vdaka velkost velmi vo vopred vratenie vratit vsetko vymenit z za zajtra zasielka zasielku zaslanie
    zatial zdravim ze zmenit zrusit`,
  en: `a about account address after all am an and any are arrived as at back be been best broken but by can cancel
    cannot card change could day dear delivery did do does for from get got had has have hello help hi how i if in
    invoice is it just know like long me money much my need no not of on open or order our parcel password pay payment
    please received refund regards return send sent shipping should sorry still thank thanks that the there they this to
    today up us want was we were what when where which why will with working would wrong yes yet you your`,
  de: `aber am an auch auf bei bekommen bestellt bestellung bin bis bitte damen dank danke das dass dem den der die ein
    eine einen erhalten es freundlichen fur geehrte gerne gibt gruss grusse grussen gruße grußen guten habe haben hallo
    hat herren heute ich ihnen ihr ihre im in ist ja kann kein keine konnen leider lieferung mein meine mich mir mit
    mochte nach nicht noch oder paket rechnung sehr sie sind tag und uns vielen von wann ware warum was wie wir wird wo
    wurde zu zum zuruck`,
  pl: `a ale bardzo bedzie by był chce chciałabym chciałbym co czesc czy dla do dobry dostawa dzien dziekuje dzisiaj
    faktura fakture faktury gdzie i ile ja jak jest jestem jeszcze juz kiedy ktory ma mam mi mnie moge moj moja moje
    mozna na nie o od oraz paczka paczke pan pani panstwa pieniedzy po pozdrawiam prosze przesyłka przez reklamacja sie
    tak tego to towar w witam z za zamowienia zamowienie ze zostało zwrocic zwrot`,
  fr: `a au avec avez bonjour ce colis commande cordialement dans de des du en est et il j je la le les ma me merci mon
    ne nous on ou pas pour que qui se si suis un une votre vous`,
  es: `a buenos como con cuando de del dias donde el en es esta favor gracias hola la las los me mi no o para pedido
    pero por puedo que quiero saludos se si su un una y`,
};
