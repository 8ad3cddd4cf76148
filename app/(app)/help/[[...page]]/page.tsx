import { notFound } from "next/navigation";
import { requireViewer } from "@/app/_server/core.ts";
import { HelpScreen } from "./screen.tsx";

export default async function HelpPage({ params }: { params: Promise<{ page?: string[] }> }) {
  await requireViewer();
  const { page = ["guide", "1-start"] } = await params;
  const inEachLanguage = await globalThis.sortroom.manual(`/help/${page.join("/")}`);
  return inEachLanguage ? <HelpScreen pages={inEachLanguage} /> : notFound();
}
