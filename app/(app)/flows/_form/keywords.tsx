import { Check, CircleDashed, OctagonX } from "lucide-react";
import Link from "next/link";
import { asList } from "#engine/flow/settings.ts";
import { inAllMailUrl, type OutputOf, useOperation } from "@/app/_client/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";
import { Words } from "./words.tsx";

type Standing = OutputOf<"listKeywords">["items"][number];

const LOOKS = {
  "on-trial": [CircleDashed, "text-muted"],
  trusted: [Check, "text-success"],
  stopped: [OctagonX, "text-danger"],
} as const;

const MOST_EXAMPLES = 3;

/** A category's keywords, each with its standing. With no model nothing checks them, so they have none. */
export function Keywords(props: ControlProps) {
  const t = useMessages();
  const { id } = useEditor();
  const { step, settings, resources } = useStepForm();
  const checked = resources?.model === true && settings.care !== "always-ask";
  const { data } = useOperation("listKeywords", { id }, { live: ["flows"], enabled: checked, staleTime: 10_000 });
  const typed = asList(props.value);
  const known = (checked ? (data?.items ?? []) : []).filter(
    (one) => one.step === step && one.category === props.path.at(-2) && typed.includes(one.keyword),
  );

  function noteOn(word: string) {
    const { standing = "on-trial", right = 0, wrong = 0 } = known.find(({ keyword }) => keyword === word) ?? {};
    const [Icon, colour] = LOOKS[standing];
    return (
      <span
        title={t("keyword.record", { right, checks: right + wrong })}
        className={cn("flex items-center gap-0.5", colour)}
      >
        <Icon aria-hidden className="size-3" />
        {t(`keyword.${standing}`)}
      </span>
    );
  }

  return (
    <>
      <Words {...props} noteOn={checked && data ? noteOn : undefined} />
      {known
        .filter(({ standing, examples }) => standing === "stopped" || (standing === "on-trial" && examples.length > 1))
        .map((one) => (
          <Misses key={one.keyword} {...one} />
        ))}
    </>
  );
}

function Misses({ keyword, standing, examples }: Standing) {
  const t = useMessages();
  return (
    <div className="wrap-anywhere rounded-lg bg-warning-soft px-2.5 py-2 text-xs">
      <p className="font-medium text-warning">
        {t(standing === "stopped" ? "keyword.oftenWrong" : "keyword.sometimesWrong", { keyword })}
      </p>
      <ul className="mt-1.5 flex flex-col gap-1.5 empty:hidden">
        {examples.slice(0, MOST_EXAMPLES).map(({ conversationId, subject, text, answer, checkedBy }) => (
          <li key={conversationId}>
            <Link prefetch={false} href={inAllMailUrl(conversationId)} className="link line-clamp-2">
              {text || subject || t("noSubject")}
            </Link>
            <span className="text-ink/85">
              {checkedBy === "rewritten" || checkedBy === "rejected"
                ? t(`keyword.${checkedBy}`)
                : answer === null
                  ? t("keyword.belongsNowhere")
                  : t("keyword.belongsIn", { category: answer })}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
