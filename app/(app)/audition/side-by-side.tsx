import Link from "next/link";
import { useState } from "react";
import { inAllMailUrl, type OutputOf, useOperation } from "@/app/_client/index.ts";
import { Badge, Button, Card, cn, Loading, Options, Select, type Tone } from "@/app/_ui/index.ts";
import type { Audition } from "./audition.ts";
import { useGroupName, useMessages } from "./messages.ts";

type Mail = OutputOf<"listAuditionMails">["items"][number];

const PAGE = 10;
const TONES: Record<Mail["verdict"], Tone> = {
  same: "success",
  "lacks-facts": "warning",
  different: "danger",
  "no-draft": "neutral",
  unknown: "neutral",
};
const VERDICTS = Object.keys(TONES) as Mail["verdict"][];

export function SideBySide({ mailboxId, topics }: { mailboxId: string; topics: Audition["topics"] }) {
  const t = useMessages();
  const nameOf = useGroupName();
  const [choice, choose] = useState<{ topic?: string; verdict?: Mail["verdict"]; limit: number }>({ limit: PAGE });
  const { data, problem } = useOperation("listAuditionMails", { mailboxId, ...choice }, { keepPrevious: true });
  const names = new Map(topics.flatMap((one) => (one.tried > 0 ? [[one.id, nameOf(one)] as const] : [])));
  const filters = (
    <>
      <Select
        aria-label={t("topic")}
        className="w-56"
        onValue={(id) => choose({ ...choice, topic: id || undefined, limit: PAGE })}
      >
        <option value="">{t("allTopics")}</option>
        <Options of={[...names.keys()]} label={(id) => names.get(id) ?? id} />
      </Select>
      <Select
        aria-label={t("result")}
        className="w-56"
        onValue={(value) => choose({ ...choice, verdict: VERDICTS.find((one) => one === value), limit: PAGE })}
      >
        <option value="">{t("allResults")}</option>
        <Options of={VERDICTS} label={(verdict) => t(`verdict.${verdict}`)} />
      </Select>
    </>
  );
  return (
    <Card title={t("compare")} description={t("compareHint")} actions={filters}>
      {!data && <Loading problem={problem} />}
      {data?.total === 0 && <p className="text-muted text-sm">{t("none")}</p>}
      <ul className="text-sm">
        {data?.items.map((mail) => (
          <Pair key={mail.id} {...mail} topic={names.get(mail.topic) ?? ""} />
        ))}
      </ul>
      {data && data.total > choice.limit && (
        <Button onClick={() => choose({ ...choice, limit: choice.limit + 2 * PAGE })}>{t("more")}</Button>
      )}
    </Card>
  );
}

function Pair({ conversationId, subject, topic, question, verdict, route, draft, sent }: Mail) {
  const t = useMessages();
  return (
    <li className="wrap-anywhere flex flex-col gap-2 border-t py-4">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Link href={inAllMailUrl(conversationId)} className="link font-medium">
          {subject || t("noSubject")}
        </Link>
        <Badge className="max-w-full">
          <span className="truncate">{topic}</span>
        </Badge>
        <Badge tone={TONES[verdict]} className="md:ml-auto">
          {t(`verdict.${verdict}`)}
        </Badge>
      </div>
      <p className="line-clamp-3 text-muted">{question}</p>
      <div className="grid gap-2 md:grid-cols-2">
        <Answer label={t("drafted")} text={draft ?? t(`instead.${route}`)} missing={draft === null} />
        <Answer label={t("sent")} text={sent} />
      </div>
    </li>
  );
}

function Answer({ label, text, missing }: { label: string; text: string; missing?: boolean }) {
  return (
    <div className={cn("min-w-0 rounded-lg border p-3", missing ? "border-dashed text-muted" : "bg-canvas")}>
      <p className="mb-1.5 font-medium text-muted text-xs">{label}</p>
      <p className="whitespace-pre-wrap">{text}</p>
    </div>
  );
}
