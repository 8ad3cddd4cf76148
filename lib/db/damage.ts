import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/** What is wrong inside the database's file. PostgreSQL looks after its own. */
export async function findDamage(store: Store): Promise<string[]> {
  if (dialect === "postgres") return [];
  const findings = await store.driver.execute("select * from pragma_quick_check limit 5");
  return findings.map(([finding]) => String(finding)).filter((finding) => finding !== "ok");
}
