import { NoLink, Welcome } from "./welcome.tsx";

export default async function WelcomePage({ searchParams }: { searchParams: Promise<Record<string, unknown>> }) {
  const token = String((await searchParams).token ?? "");
  const [entrance, invitation] = await Promise.all([
    globalThis.sortroom.entrance(),
    globalThis.sortroom.invitation(token),
  ]);
  return invitation ? (
    <Welcome token={token} entrance={entrance} {...invitation} />
  ) : (
    <NoLink hasUsers={entrance.hasUsers} />
  );
}
