import { defineConfig } from "drizzle-kit";
import { dialect } from "./lib/db/dialect.ts";

export default defineConfig({
  dialect: dialect === "postgres" ? "postgresql" : "sqlite",
  casing: "snake_case",
  schema: "./lib/db/schema/*.ts",
  out: `./drizzle/${dialect}`,
});
