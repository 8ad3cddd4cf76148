export { useFormat, useIssue, useLocale, useMessages, usePhrase, useProblem } from "./hooks.ts";
export { defineMessages } from "./messages.ts";
