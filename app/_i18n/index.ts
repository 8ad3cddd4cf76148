export { messagesHook, useFormat, useIssue, useLocale, usePhrase, useProblem, useTexts } from "./hooks.ts";
