import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import type { Viewer } from "#server/http/page-core.ts";
import type { InputOf, OperationName, OutputOf } from "#server/operations/perform.ts";

/** The signed-in person. Anybody else is sent to sign in. */
export const requireViewer = cache(async (): Promise<Viewer> => {
  const request = await headers();
  return (await globalThis.sortroom.viewer(request)) ?? redirect("/sign-in");
});

/** Performs an operation from a server component, as the signed-in person. */
export async function serverCall<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  await requireViewer();
  return globalThis.sortroom.call(name, input, await headers());
}
