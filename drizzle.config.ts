import { defineConfig } from "drizzle-kit";
import { dialect } from "#platform/db/dialect.ts";

export default defineConfig({
  dialect: dialect === "postgres" ? "postgresql" : "sqlite",
  casing: "snake_case",
  schema: "./lib/**/schema.ts",
  out: `./drizzle/${dialect}`,
});
