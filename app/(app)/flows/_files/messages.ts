import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    title: "Export as a file",
    published: "Version {number, number}, which is published",
    draft: "The draft, with its unpublished edits",
    neverPublished: "This flow has never been published. The file is its draft.",
    leftOut: "The file leaves out these attachments. Elsewhere, attach them again.",
    attachment: "{name}, in “{step}”",
    cancel: "Cancel",
    download: "Download",
    wasUnpublished: "The file held unpublished edits.",
    missing: "Attach these again, as the file does not hold them: {names}.",
  },
  cs: {
    title: "Exportovat do souboru",
    published: "Verze {number, number}, která je zveřejněná",
    draft: "Koncept i s nezveřejněnými úpravami",
    neverPublished: "Tento postup zatím nebyl zveřejněn. Soubor obsahuje jeho koncept.",
    leftOut: "Tyto přílohy v souboru nebudou. Jinde je přiložte znovu.",
    attachment: "{name}, v kroku „{step}“",
    cancel: "Zrušit",
    download: "Stáhnout",
    wasUnpublished: "Soubor obsahoval nezveřejněné úpravy.",
    missing: "Tyto přílohy v souboru nejsou, přiložte je znovu: {names}.",
  },
});
