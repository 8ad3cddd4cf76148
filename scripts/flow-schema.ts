// Writes docs/flow.schema.json. Run it after changing a step's settings.
import { writeFileSync } from "node:fs";
import { flowSchema } from "#engine/flow/json-schema.ts";
import { packagePath } from "#platform/base/config.ts";

writeFileSync(packagePath("docs", "flow.schema.json"), `${JSON.stringify(flowSchema(), null, 2)}\n`);
