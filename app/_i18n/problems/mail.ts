import type { ProblemTexts } from "../messages.ts";

export default {
  "mail-too-large": [
    "Tato zpráva přesahuje limit {limit}.",
    "Otevřete ji v poštovním programu, nebo požádejte odesílatele o menší.",
  ],
  "mail-too-deep": [
    "Tato zpráva má části vnořené hlouběji než {limit} úrovní.",
    "Otevřete ji v poštovním programu, nebo požádejte odesílatele, ať ji pošle znovu jako prostou zprávu.",
  ],
  "mail-unreadable": [
    "Toto není e-mail: nezačíná hlavičkami jako From a Subject.",
    "Uložte zprávu z poštovního programu jako soubor .eml nebo mbox.",
  ],
  "mail-encrypted": [
    "Tato zpráva je zašifrovaná a Sortroom k ní nemá klíč.",
    "Otevřete ji v poštovním programu, který klíč má, nebo požádejte odesílatele, ať ji pošle nezašifrovanou.",
  ],
  "invalid-address": ["„{address}“ není e-mailová adresa.", "Napište jednu adresu, například jana@example.org."],
  "invalid-header": [
    "Hlavičku „{header}“ takto nastavit nelze.",
    "Vynechte ji, nebo použijte vlastní název, například X-Order.",
  ],
} satisfies ProblemTexts;
