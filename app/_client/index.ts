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
export { useViewer } from "./viewer.tsx";
