import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Card, cn } from "@/app/_ui/index.ts";
import type { Import } from "./imports.ts";
import { useMessages } from "./messages.ts";

/** What each step of the journey is given. */
export interface StepProps {
  mailbox: { id: string; sample: boolean };
  latest: Import | undefined;
}

interface JourneyStepProps {
  title: string;
  about: string;
  /** A `later` step waits for the import, and shows no children. */
  state: "later" | "open" | "done";
  children?: ReactNode;
}

/** The list that holds it numbers it. */
export function JourneyStep({ title, about, state, children }: JourneyStepProps) {
  const t = useMessages();
  const heading = (
    <span className="flex items-center gap-2.5">
      <span
        aria-hidden
        className={cn(
          "flex size-5 shrink-0 items-center justify-center rounded-full text-[11px]",
          state === "done" ? "bg-accent-soft text-accent" : "before:content-[counter(step)]",
          state === "open" && "bg-accent text-on-accent",
          state === "later" && "border border-line-strong text-muted",
        )}
      >
        {state === "done" && <Check className="size-3" strokeWidth={3} />}
      </span>
      {title}
    </span>
  );
  return (
    <li className="[counter-increment:step]">
      {state === "later" ? (
        <Card title={heading} description={t("afterImport")} className="bg-transparent shadow-none" />
      ) : (
        <Card title={heading} description={about}>
          {children}
        </Card>
      )}
    </li>
  );
}
