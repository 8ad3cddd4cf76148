import { identityProviderOf } from "#features/accounts/single-sign-on.ts";
import type { Config } from "#platform/base/config.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { callerReader } from "./client-address.ts";

/** Stops a start with mistyped settings before any mail is touched. */
export function checkWebSettings({ url, env }: Config): void {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.href !== `${parsed.origin}/`) {
    throw new SortroomError("invalid", {
      code: "bad-variable",
      message: "SORTROOM_URL is not the address of a whole site.",
      remedy: "Write it like https://mail.example.com, with no path: Sortroom needs a host name or port of its own.",
    });
  }
  callerReader(env);
  identityProviderOf(env);
}
