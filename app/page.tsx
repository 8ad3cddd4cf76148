import { redirect } from "next/navigation";
import { requireViewer, serverCall } from "./_server/core.ts";

export default async function Home() {
  const [{ scopes }, { mailboxes }] = await Promise.all([requireViewer(), serverCall("getStatus", {})]);
  redirect(mailboxes.length === 0 && scopes.includes("admin") ? "/setup" : "/inbox");
}
