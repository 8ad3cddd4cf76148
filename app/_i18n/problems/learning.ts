import type { ProblemTexts } from "../messages.ts";

export default {
  "not-sorted": [
    "Tato zpráva se v tomto místě do kategorií netřídila.",
    "Vyberte krok Roztřídit, kterým zpráva prošla.",
  ],
  "unknown-category": [
    "Postup, který tuto zprávu třídil, nemá kategorii „{category}“.",
    "Vyberte jednu z kategorií {categories}, nebo žádnou.",
  ],
} satisfies ProblemTexts;
