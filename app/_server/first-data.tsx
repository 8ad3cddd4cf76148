import { dehydrate, QueryClient } from "@tanstack/react-query";
import type { ComponentType } from "react";
import type { InputOf, OperationName, OutputOf } from "#server/operations/perform.ts";
import { FirstData } from "../_client/first-data.tsx";
import { serverCall } from "./core.ts";

/** After a failure it gives undefined. The screen then asks by itself, and shows the problem. */
type Read = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name> | undefined>;

/** The parameters of the page's path and query. */
type Asked = Record<string, string | undefined>;

/** Performs what `load` reads as the signed-in person, into a cache that serves this request alone. */
export async function prefetch(load: (read: Read) => Promise<unknown>) {
  const queries = new QueryClient();
  async function read<Name extends OperationName>(name: Name, input: InputOf<Name>) {
    const answer = await serverCall(name, input).then(JSON.stringify, () => undefined);
    // Dated long ago, it yields to what the browser already has, whichever of the two clocks is ahead.
    return queries.setQueryData<OutputOf<Name>>([name, input], answer && JSON.parse(answer), { updatedAt: 1 });
  }
  await load(read);
  // The screen hears no event until it has mounted, so it checks each answer then, behind the first paint.
  await queries.invalidateQueries();
  return dehydrate(queries);
}

/** A page whose screen finds the answers to its first `useOperation` calls already there. */
export function withFirstData(Screen: ComponentType, load: (read: Read, asked: Asked) => Promise<unknown>) {
  return async function Page({ params, searchParams }: Record<"params" | "searchParams", Promise<Asked>>) {
    const asked = { ...(await searchParams), ...(await params) };
    return (
      <FirstData state={await prefetch((read) => load(read, asked))}>
        <Screen />
      </FirstData>
    );
  };
}
