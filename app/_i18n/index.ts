export { useFormat, useIssue, useLocale, useMessages, usePhrase, useProblem } from "./hooks.ts";
export type { Locale } from "./locale.ts";
export { defineMessages } from "./messages.ts";
