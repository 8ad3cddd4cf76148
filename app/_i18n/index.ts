export { useFormat, useIssue, useLocale, useMessages, usePhrase, useProblem, useTexts } from "./hooks.ts";
