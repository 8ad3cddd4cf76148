import { MailQuestion, Search, Shapes } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { historyUrl, useAction } from "@/app/_client/index.ts";
import { Button, Card, Field, submitsTo } from "@/app/_ui/index.ts";
import { PeriodSelect, USUAL_DAYS } from "@/app/(app)/history/import-form.tsx";
import { useMessages } from "./messages.ts";

const GAINS = [
  ["topics", Shapes],
  ["unanswered", MailQuestion],
  ["search", Search],
] as const;

export function HistoryStep({ id }: { id: string }) {
  const t = useMessages();
  const router = useRouter();
  const [days, setDays] = useState(USUAL_DAYS);
  const importing = useAction("importHistory");

  async function start() {
    if (await importing.run({ mailboxId: id, days })) router.replace(historyUrl(id));
  }

  return (
    <form {...submitsTo(start)} className="flex flex-col gap-6">
      <Card className="flex flex-col gap-4">
        <ul className="flex flex-col gap-3 border-b pb-4 text-sm">
          {GAINS.map(([gain, Icon]) => (
            <li key={gain} className="flex gap-3">
              <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-accent" />
              {t(`history.${gain}`)}
            </li>
          ))}
        </ul>
        <Field label={t("period")} hint={t("history.hint")}>
          <PeriodSelect days={days} onChange={setDays} />
        </Field>
      </Card>
      <Button type="submit" variant="primary" size="lg" pending={importing.pending || importing.data !== undefined}>
        {t("history.import")}
      </Button>
      <Link href="/inbox" replace className="link self-center text-sm">
        {t("history.skip")}
      </Link>
    </form>
  );
}
