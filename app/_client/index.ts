export {
  call,
  download,
  downloadUrl,
  type InputOf,
  type OutputOf,
  problemOf,
  signOut,
  toBase64,
} from "./call.ts";
export { type Command, useCommands } from "./commands.ts";
export { useHotkeys } from "./hotkeys.ts";
export { useHydrated } from "./hydrated.ts";
export { operationQuery, useAction, useOperation } from "./operations.ts";
export { typingUnsaved, usePageTools } from "./page-tools.ts";
export { useSettled } from "./settled.ts";
export { auditionUrl, editorUrl, historyUrl, inAllMailUrl, inboxUrl } from "./urls.ts";
export { useViewer } from "./viewer.tsx";
