import type { ProblemTexts } from "../messages.ts";

export default {
  "bad-authorization": [
    "Tento asistent se nemůže připojit, protože jeho žádost je chybná nebo ho Sortroom nezná ({error}).",
    "Odeberte Sortroom v asistentovi a přidejte ho znovu.",
  ],
  "consent-needs-person": [
    "Asistenta může připojit jen přihlášený člověk.",
    "Otevřete adresu v prohlížeči a přihlaste se.",
  ],
} satisfies ProblemTexts;
