import { isSortroomError } from "#platform/base/errors.ts";
import { requireViewer, serverCall } from "../_server/core.ts";
import { Standalone } from "../_ui/index.ts";
import { CannotConnect, Consent } from "./consent.tsx";

type Query = Record<string, string | string[] | undefined>;

/** OAuth's authorization endpoint. Somebody who is signed out is sent to sign in, and then back here. */
export default async function ConsentPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { email } = await requireViewer();
  const pairs = Object.entries(await searchParams).flatMap(([name, values = []]) =>
    [values].flat().map((value) => [name, value]),
  );
  const query = new URLSearchParams(pairs).toString();
  const request = await serverCall("describeConsent", { query }).catch((error) =>
    isSortroomError(error) ? error.problem : Promise.reject(error),
  );
  return (
    <Standalone className="pt-[3dvh]">
      {"code" in request ? (
        <CannotConnect problem={request} />
      ) : request.fault ? (
        <CannotConnect problem={request.fault} back={{ href: request.refusal, host: request.destination.host }} />
      ) : (
        <Consent query={query} request={request} email={email} />
      )}
    </Standalone>
  );
}
