export {
  call,
  download,
  downloadUrl,
  type InputOf,
  type OperationName,
  type OutputOf,
  problemOf,
  signOut,
  toBase64,
} from "./call.ts";
export { type Command, useCommands } from "./commands.ts";
export { type Hotkeys, useHotkeys } from "./hotkeys.ts";
export { useHydrated } from "./hydrated.ts";
export { operationQuery, useAction, useOperation } from "./operations.ts";
export { typingUnsaved, usePageTools } from "./page-tools.ts";
export { usePreferences } from "./preferences.tsx";
export { useViewer, ViewerProvider } from "./viewer.tsx";
