import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { ownPath } from "#platform/base/own-path.ts";
import { SignIn } from "./sign-in.tsx";

export default async function SignInPage({ searchParams }: { searchParams: Promise<Record<string, unknown>> }) {
  const [{ next, error }, request] = await Promise.all([searchParams, headers()]);
  const onwards = ownPath(typeof next === "string" ? next : undefined);
  if (await globalThis.sortroom.viewer(request)) redirect(onwards);
  const entrance = await globalThis.sortroom.entrance();
  if (!entrance.hasUsers) redirect("/welcome");
  return <SignIn entrance={entrance} next={onwards} providerError={typeof error === "string" ? error : undefined} />;
}
