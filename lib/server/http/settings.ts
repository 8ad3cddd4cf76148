import { identityProviderOf } from "#features/accounts/single-sign-on.ts";
import { badVariable, type Config } from "#platform/base/config.ts";
import { callerReader } from "./client-address.ts";

/** Stops a start with mistyped settings before any mail is touched. */
export function checkWebSettings({ url, env }: Config): void {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.href !== `${parsed.origin}/`) {
    throw badVariable(
      "SORTROOM_URL is not the address of a whole site.",
      "Write it like https://mail.example.com, with no path: Sortroom needs a host name or port of its own.",
    );
  }
  callerReader(env);
  identityProviderOf(env);
}
