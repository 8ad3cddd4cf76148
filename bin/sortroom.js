#!/usr/bin/env node
import { existsSync } from "node:fs";
import nodeModule from "node:module";
import { onCurrentNode } from "./current-node.js";

await onCurrentNode(async () => {
  // A checkout builds itself. An installed package comes built, and has no scripts.
  const builder = new URL("../scripts/build.js", import.meta.url);
  const parts = process.argv[2] === "start" ? ["core", "answers", "pages"] : ["core"];
  if (existsSync(builder)) await (await import(builder)).build(parts);
  nodeModule.enableCompileCache();
  await import("../dist/main.js");
});
