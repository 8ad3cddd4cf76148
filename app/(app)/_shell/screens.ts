import {
  Ban,
  Bell,
  BookOpen,
  Bot,
  CalendarClock,
  ChartColumn,
  Cpu,
  Database,
  FlaskConical,
  Globe,
  History,
  type LucideIcon,
  Mail,
  ScrollText,
  Signpost,
  Store,
  Table2,
  TextQuote,
  UserRound,
  Users,
  Workflow,
  Wrench,
} from "lucide-react";
import type { Scope } from "#core/operations/actor.ts";
import { useViewer } from "@/app/_client/index.ts";
import { useMessages } from "./messages.ts";

type Listing = Partial<Record<keyof typeof useMessages.en.screen, [icon: LucideIcon, needs: Scope]>>;

const MAIN = {
  promises: [CalendarClock, "read"],
  flows: [Workflow, "read"],
  decisions: [Signpost, "read"],
  history: [History, "approve"],
  tables: [Table2, "design"],
  knowledge: [BookOpen, "read"],
  evals: [FlaskConical, "design"],
  insights: [ChartColumn, "read"],
} satisfies Listing;

const SETTINGS = {
  mailboxes: [Mail, "admin"],
  model: [Cpu, "admin"],
  shops: [Store, "admin"],
  tools: [Wrench, "admin"],
  http: [Globe, "admin"],
  team: [Users, "admin"],
  notices: [Bell, "admin"],
  snippets: [TextQuote, "approve"],
  senders: [Ban, "approve"],
  account: [UserRound, "account"],
  assistants: [Bot, "account"],
  data: [Database, "admin"],
  audit: [ScrollText, "admin"],
} satisfies Listing;

export interface Screen {
  href: string;
  label: string;
  icon: LucideIcon;
}

/** The screens beside the inbox that this person's role can use. */
export function useScreens(): { main: Screen[]; settings: Screen[] } {
  const t = useMessages();
  const { can } = useViewer();
  const allowed = (listing: Listing, folder: string) =>
    Object.entries(listing)
      .filter(([, [, needs]]) => can(needs))
      .map(([name, [icon]]) => ({ href: `${folder}/${name}`, label: t(`screen.${name as keyof Listing}`), icon }));
  return { main: allowed(MAIN, ""), settings: allowed(SETTINGS, "/settings") };
}
