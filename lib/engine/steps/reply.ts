import icon from "@lucide/icons/icons/reply";
import { z } from "zod";
import { shortHash } from "#platform/base/hash.ts";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep, sendMode } from "./common.ts";
import { hashOf } from "./effect.ts";
import { field } from "./form.ts";
import { LANGUAGES } from "./languages.ts";
import { renderProse } from "./prose.ts";
import { replyFiles, wantedFiles } from "./reply-files.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";
import { templateText, variablesIn } from "./template.ts";
import { senderLanguage } from "./variables.ts";

const languageCode = z.string().regex(/^[a-z]{2}$/, "Name a language by two small letters, such as cs");

const settings = z.strictObject({
  template: field(templateText, {
    widget: "template",
    label: "Reply",
    help: "If a value is missing, the mail goes to the agent or a person instead.",
  }),
  translations: field(z.record(languageCode, templateText).default({}), {
    widget: "map",
    label: "In other languages",
    help: "Used when the sender writes in that language.",
    options: LANGUAGES,
    item: { label: "Language", starting: "", widget: "template" },
  }),
  attachments: field(z.array(z.string()).max(10).default([]), { widget: "files", label: "Attachments" }),
  files: replyFiles,
  send: sendMode,
  next: nextStep,
});

export type ReplySettings = z.output<typeof settings>;

export const reply = defineStep({
  kind: "reply",
  title: "Reply from a template",
  icon,
  tone: "template",
  description: "Answers with your own text, filled in with known values.",
  settings,
  starting: (say) => ({ template: say("Hello {{ sender.name }},\n\nthank you for your message.") }),
  exits: () => [NEXT_EXIT],
  answers: "by-template",
  summary: ({ send }) =>
    send === "automatic"
      ? phrase("Sends a reply from a template.")
      : phrase("Drafts a reply from a template, for approval."),
  effect({ template, translations, attachments, files, send }) {
    const rest = hashOf(Object.entries(translations).sort(), ...files);
    return { kind: "reply", text: template, attachments, automatic: send === "automatic", rest };
  },
  rungs: () => ["rule"],
  uses: ({ template, translations, files }) => [
    ...variablesIn(template, ...Object.values(translations)),
    ...files.map(({ from }) => from.split(".")),
  ],
  needs: ({ attachments, files }) => ({ files: attachments, fileSecrets: files.flatMap(({ secret }) => secret ?? []) }),
  run: (settings, context) => answer(settings, context, "quick"),
  work: (settings, context) => answer(settings, context, "slow"),
});

/** Files are fetched before there is a draft, so that whoever approves it can open them. A dry run fetches none. */
async function answer(settings: ReplySettings, context: StepContext, part: "quick" | "slow"): Promise<StepResult> {
  const { mail, ports } = context;
  if (mail.automated) return { outcome: "next" };
  const { template, language } = await templateFor(settings, context);
  const rendered = await renderProse(template, context, language);
  if ("missing" in rendered) return { handOver: rendered.missing };
  const files = wantedFiles(settings.files, context);
  if ("missing" in files) return { handOver: files.missing };
  const keepFiles = files.wanted.length > 0 ? ports.keepFiles : undefined;
  if (keepFiles && part === "quick") return { work: true };
  const attachments = [...settings.attachments, ...((await keepFiles?.(files.wanted)) ?? [])];
  const origins = [...new Set([...rendered.origins, ...files.origins])];
  const templateKey = templateKeyOf(settings);
  const automatic = settings.send === "automatic" || (await ports.earnedSending?.(templateKey, context)) === true;
  const names = files.wanted.map(({ name }) => name);
  return {
    outcome: "next",
    detail: language || names.length > 0 ? { language, ...(names.length > 0 && { files: names }) } : undefined,
    propose: { kind: "reply", ...rendered, origins, templateKey, attachments, automatic },
  };
}

/** Names all of a step's templates together, so the same reply in another language counts as already sent. */
export function templateKeyOf({ template, translations, attachments, files }: ReplySettings): string {
  const attached = [...attachments, ...files.map(({ from }) => from)];
  return shortHash([template, ...Object.entries(translations).sort().flat(), ...attached].join("\0"));
}

async function templateFor({ template, translations }: ReplySettings, context: StepContext) {
  if (Object.keys(translations).length === 0) return { template };
  const written = (await senderLanguage(context)) ?? "";
  // Slovaks read Czech, and short Czech typed without accents is often taken for Slovak.
  const language = written === "sk" && !translations.sk ? "cs" : written;
  return translations[language] ? { template: translations[language], language } : { template };
}
