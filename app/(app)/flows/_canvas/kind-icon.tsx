import {
  Bot,
  Box,
  CircleCheck,
  Clock,
  FolderInput,
  Forward,
  type LucideIcon,
  MailOpen,
  PenLine,
  Reply,
  ScanText,
  Shapes,
  Split,
  Table2,
  Tag,
  UserRound,
  Webhook,
} from "lucide-react";
import { cn } from "@/app/_ui/index.ts";

const DECIDES = "bg-accent-soft text-accent";
const FINDS = "bg-rule-soft text-rule";
const ACTS = "bg-sunken text-muted";

const LOOKS: Record<string, [LucideIcon, string]> = {
  classify: [Shapes, DECIDES],
  if: [Split, DECIDES],
  wait: [Clock, DECIDES],
  extract: [ScanText, FINDS],
  lookup: [Table2, FINDS],
  reply: [Reply, "bg-success-soft text-success"],
  write: [PenLine, "bg-model-soft text-model"],
  agent: [Bot, "bg-agent-soft text-agent"],
  person: [UserRound, "bg-person-soft text-person"],
  close: [CircleCheck, ACTS],
  label: [Tag, ACTS],
  move: [FolderInput, ACTS],
  "mark-read": [MailOpen, ACTS],
  forward: [Forward, ACTS],
  webhook: [Webhook, ACTS],
};

export function lookOf(kind: string): [LucideIcon, string] {
  return (Object.hasOwn(LOOKS, kind) && LOOKS[kind]) || [Box, ACTS];
}

export function KindIcon({ kind }: { kind: string }) {
  const [Icon, tone] = lookOf(kind);
  return (
    <span aria-hidden className={cn("flex size-7 shrink-0 items-center justify-center rounded-lg", tone)}>
      <Icon className="size-4" />
    </span>
  );
}
