"use client";

import { Bot, Check, CircleDashed, Flame, type LucideIcon, Minus, Timer } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useProblem } from "@/app/_i18n/index.ts";
import { Badge, cn } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { findQuotes, type Request } from "./requests.ts";

const DONE = {
  tone: "success",
  mark: "bg-success-soft decoration-success/60",
  ink: "#1a6f43",
  paper: "#e6f4ea",
} as const;
const OPEN = {
  tone: "warning",
  mark: "bg-warning-soft decoration-dashed decoration-warning",
  ink: "#85530a",
  paper: "#fcf2d9",
} as const;

/** Each differs by its sign and its line, and not by colour alone. `ink` and `paper` are for HTML mail, which is always light. */
export const LOOKS = {
  answered: { ...DONE, icon: Check },
  settled: { ...DONE, icon: Check },
  closed: { ...DONE, icon: Minus },
  open: { ...OPEN, icon: CircleDashed },
  dropped: { ...OPEN, icon: CircleDashed },
  withAgent: { ...OPEN, icon: Bot },
} satisfies Record<Request["standing"], { icon: LucideIcon }>;

function RequestNumber({ request, className }: { request: Request; className?: string }) {
  const { tone, icon: Icon } = LOOKS[request.standing];
  return (
    <Badge aria-hidden tone={tone} className={cn("select-none gap-0.5 px-1 tabular-nums", className)}>
      {request.place + 1}
      <Icon className="size-3" />
    </Badge>
  );
}

/** `brief` is for beside the marked mail, where one that has been seen to needs only its name. */
export function RequestLine({ request, brief }: { request: Request; brief?: boolean }) {
  const t = useMessages();
  const say = useProblem();
  const { category, quote, standing, by, problem } = request;
  const seenTo = LOOKS[standing].tone === "success";
  return (
    <div className="flex min-w-0 grow basis-56 items-start gap-2">
      <RequestNumber request={request} />
      <div className="wrap-anywhere min-w-0">
        <p>
          <span className="font-medium">{category ?? t("somethingElse")}</span>{" "}
          <span className={standing === "open" ? "font-medium text-warning" : "text-muted"}>
            · {standing === "answered" ? t("by", { by: by ?? "workflow" }) : t(`standing.${standing}`)}
          </span>
        </p>
        {quote && !(brief && seenTo && category !== null) && (
          <q dir="auto" className="line-clamp-2 text-muted text-xs">
            {quote}
          </q>
        )}
        {standing === "open" && problem && <p className="text-xs">{say(problem).message}</p>}
      </div>
    </div>
  );
}

interface MarkedProps {
  text: string;
  requests: Request[];
  /** Draws each stretch of the text. */
  draw?(part: string): ReactNode;
}

/** A text with each request's words marked. */
export function Marked({ text, requests, draw = (part) => part }: MarkedProps) {
  const t = useMessages();
  const found = findQuotes(text, requests);
  return (
    <>
      {found.map(({ request, start, end }, at) => (
        <Fragment key={start}>
          {draw(text.slice(found[at - 1]?.end ?? 0, start))}
          <mark
            title={t(`standing.${request.standing}`)}
            className={cn(
              "rounded-sm box-decoration-clone py-0.5 text-ink underline underline-offset-4",
              LOOKS[request.standing].mark,
            )}
          >
            {/* A word joiner keeps the number on the line of its first word. */}
            <span className="whitespace-nowrap after:content-['\2060']">
              <RequestNumber request={request} className="h-4 align-[0.1em]" />
            </span>
            {draw(text.slice(start, end))}
          </mark>
        </Fragment>
      ))}
      {draw(text.slice(found.at(-1)?.end ?? 0))}
    </>
  );
}

export function Mood({ upset, urgent }: { upset?: boolean; urgent?: boolean }) {
  const t = useMessages();
  return (
    <>
      {upset && (
        <Badge tone="danger">
          <Flame aria-hidden className="size-3" />
          {t("upset")}
        </Badge>
      )}
      {urgent && (
        <Badge tone="warning">
          <Timer aria-hidden className="size-3" />
          {t("urgent")}
        </Badge>
      )}
    </>
  );
}

/** The model's reason is its own opinion, so it is shown as a quotation. */
export function ModelSays({ reason, className }: { reason: string | undefined; className?: string }) {
  const t = useMessages();
  if (!reason) return null;
  return (
    <p className={cn("wrap-anywhere text-muted", className)}>
      {t("modelSays")} <q dir="auto">{reason}</q>
    </p>
  );
}
