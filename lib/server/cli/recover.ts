import { recordInAudit } from "#core/operations/audit.ts";
import { findUser } from "#features/accounts/join.ts";
import { users } from "#features/accounts/schema.ts";
import { startRecovery } from "#features/accounts/team.ts";
import { invalid } from "#platform/base/errors.ts";
import { openInstallation } from "./installation.ts";

const COMMAND_LINE = { kind: "token", id: "command-line", name: "sortroom recover" } as const;

export async function recover(email: string, options: { data: string; twoFactor?: boolean }) {
  const store = await openInstallation(options.data);
  const user = await findUser(store, email.trim().toLowerCase());
  if (!user) {
    const known = (await store.db.select().from(users).orderBy(users.email)).map((one) => `${one.email} (${one.role})`);
    throw invalid(
      "no-such-account",
      `No account has the address ${email}.`,
      known.length > 0
        ? `The accounts are: ${known.join(", ")}.`
        : "`sortroom start` prints a link that makes the first.",
    );
  }
  const twoFactor = options.twoFactor ?? false;
  const { link } = await startRecovery(store, user, twoFactor, COMMAND_LINE.id);
  await recordInAudit(store, COMMAND_LINE, "recoverAccount", { person: user.email, twoFactor });
  await store.close();
  console.log(
    `Open this link within an hour to choose a new password for ${user.email}. It works once, and ends the account's API tokens.\n\n  ${link}\n`,
  );
  if (user.twoFactorEnabled) {
    console.log(
      twoFactor ? "Two-factor login is now off." : "Two-factor login stays on. To switch it off, add --two-factor.",
    );
  }
}
