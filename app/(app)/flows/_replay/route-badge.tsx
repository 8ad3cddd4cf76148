import type { Route } from "#engine/decision/decide.ts";
import { Badge } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export function RouteBadge({ route }: { route: Route }) {
  const t = useMessages();
  return <Badge tone={route === "workflow" ? "rule" : route}>{t(`route.${route}`)}</Badge>;
}
