// Moves to a current Node, installs and builds what is missing, and then runs the script given, if any.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { onCurrentNode } from "../bin/current-node.js";

await onCurrentNode(async () => {
  await (await import("./build.js")).build(process.env.SORTROOM_DEV ? ["answers"] : ["core", "answers", "pages"]);
  process.argv.splice(1, 1);
  if (process.argv[1]) await import(pathToFileURL(resolve(process.argv[1])));
});
