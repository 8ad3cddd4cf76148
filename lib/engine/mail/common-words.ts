/**
 * Everyday words of short customer mail; accents do not count. A word that several languages share is listed under each,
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
    zaplatil zaplatila zasilka zasilku zaslani zatim zbozi zda zdravim ze zitra zmena zmenit zpet zpravu zrusit
    adresa adresu dalsi dorazil dorazila dobre dve heslo hned jako jeden jedna jiny jinou jsi kus kusy maji mezi
    misto musi musim nas nase nelze nemate nejsou nevim nekdo neco nekolik novou novy opet ovsem pouze potom proto pred
    prave spatne sve tady tam ted tedy tohle tom velmi vice vubec zase zaslat zde`,
  sk: `a aby ahoj aj ak aka ake ako aky ale alebo ani ano asi az balicek balik bez bohuzial bol bola bolo bude budem by
    cakam cena cez chcel chcela chcem chyba ci cislo co dakujem dakujeme den dnes do dobry doprava dorazi dorucenie
    dostal dostala este faktura fakturu ja je jeho k kde ked kedy kolko kto ktora ktore ktory len ma mam mame mate mi
    mne mohol moj moja moju moze mozem mozete mozne na nam nefunguje nemam nemozem neprisiel neprisla nic nie o objednal
    objednala objednavka objednavke objednavku objednavky od odpoved otvorene pekny peniaze platba platbu po poslat
    poslete potrebujem pozdravom prajem pre preco pretoze pri pride prisiel prisla prosim rad rada reklamacia reklamaciu
    reklamovat s sa si sme som stale ste stoji su tak ten tento tiez to tovar tovaru tuto u ucet uctu uz v vam vas vasa
    vase vcera vdaka velkost velmi vo vopred vratenie vratit vsetko vymenit z za zajtra zasielka zasielku zaslanie
    zatial zdravim ze zmenit zrusit
    adresa adresu dalsi dobre dorazil dorazila dve heslo hned iba iny jeden jedna kus kusy maju medzi miesto musi
    musim nas nase nemate neviem niekto nieco niekolko novu novy opat potom preto pred prave spat svoje tam teda
    teraz tom tu viac vobec zase zaslat`,
  en: `a about account address after all am an and any are arrived as at back be been best broken but by can cancel
    cannot card change could day dear delivery did do does for from get got had has have hello help hi how i if in
    invoice is it just know like long me money much my need no not of on open or order our parcel password pay payment
    please received refund regards return send sent shipping should sorry still thank thanks that the there they this to
    today up us want was we were what when where which why will with working would wrong yes yet you your`,
  de: `aber am an auch auf bei bekommen bestellt bestellung bin bis bitte damen dank danke das dass dem den der die ein
    eine einen erhalten es freundlichen fur geehrte gerne gibt gruss grusse grussen  gruße grußen guten habe haben hallo
    hat herren heute ich ihnen ihr ihre im in ist ja kann kein keine konnen leider lieferung mein meine mich mir mit
    mochte nach nicht noch oder paket rechnung sehr sie sind tag und uns vielen von wann ware warum was wie wir wird wo
    wurde zu zum zuruck`,
  pl: `a ale bardzo bedzie by był chce chciałabym chciałbym co czesc czy dla do dobry dostawa dzien dziekuje dzisiaj
    faktura fakture faktury gdzie i ile ja jak jest jestem jeszcze juz kiedy ktory ma mam mi mnie moge moj moja moje
    mozna na nie o od oraz paczka paczke pan pani panstwa pieniedzy po pozdrawiam prosze przesyłka przez reklamacja sie
    tak tego to towar w witam z za zamowienia zamowienie ze zostało zwrocic zwrot`,
  fr: `a au avec avez bonjour ce colis commande cordialement dans de des du en est et il j je la le les ma me merci mon
    ne nous on ou pas mes carte comment puis peux voudrais souhaite pour que qui se si suis un une votre vous`,
  es: `a buenos como con cuando de del dias donde el en es esta favor gracias hola la las los me mi no o para pedido
    pero por puedo que quiero saludos se si su un una y`,
  it: `a al buongiorno che ci come con da del della di dove e grazie ho i il in la le ma mi mio non o ordine per posso
    questo se si sono su un una vorrei`,
  pt: `a as com como da de do e em esta eu foi me meu minha na nao no o obrigada obrigado ola os ou para pedido por que
    se um uma voce`,
  nl: `aan als bedankt bestelling dat de die een en graag groet hallo heb het ik in is je kan met mijn naar niet of op te
    u van voor waar wat we worden zijn`,
  hu: `a az csak de egy es ez ha hogy hol is jo kerem kell koszonom lehet meg mikor mint napot nem nincs szeretnem vagy
    van volt`,
  hr: `a ako ali bi biti da dan do dobar gdje hvala i ili iz ja je kada kako koji li mi mogu moj moja molim moze na nam
    ne nije o od po pozdrav s sa sam se sto su to u vam vas za`,
  sl: `a ali bi bo ce da dan do hvala in iz je kaj kako kdaj ki kje kot lahko lep mi mogoce moj moja na naj ne ni o od pa
    po pozdravljeni pri prosim s se sem so to v vam vas z za`,
  ro: `a am ca care ce comanda cu de din este fi in la mai multumesc nu o pe pentru poate sa sau se si un va ziua`,
  ru: `а бы в вас вы где да деньги день для добрый если есть еще за заказ здравствуйте и из или как когда мне могу
    можно мой мою на не нет но нужно о по пожалуйста почему с сколько спасибо у хотел хотела хочу что это я`,
  uk: `а або але би будь в вас ви вітаю де день для добрий доброго дякую з за замовлення і коли ласка мені моє можна
    можу мою мій на не ні по потрібно скільки та так у хотів хотіла хочу це чи чому ще що я як`,
};
