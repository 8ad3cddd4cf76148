// Writes docs/flow.schema.json. Run it after changing a step's settings.
import { writeFileSync } from "node:fs";
import { packagePath } from "../lib/base/config.ts";
import { flowSchema } from "../lib/flow/json-schema.ts";

writeFileSync(packagePath("docs", "flow.schema.json"), `${JSON.stringify(flowSchema(), null, 2)}\n`);
