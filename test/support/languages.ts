import { translatorFor } from "../../app/_i18n/translate.ts";
import czech from "../../messages/cs.json" with { type: "json" };

/** What a page does to the server's phrases, issues and problems, by language. */
export const IN = { en: translatorFor("en", {}), cs: translatorFor("cs", czech) };
