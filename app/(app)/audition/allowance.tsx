import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, Input, Note, submitsTo } from "@/app/_ui/index.ts";
import type { Audition } from "./audition.ts";
import { useMessages } from "./messages.ts";

interface AllowanceProps {
  audition: Audition;
  onAllow?(calls: number): unknown;
  pending: boolean;
}

/** What was spent on a model, and the offer to spend more. */
export function Allowance({ audition: { total, spent }, onAllow, pending }: AllowanceProps) {
  const t = useMessages();
  const format = useFormat();
  const cost = format.money(spent.cost);
  const form = onAllow && (
    <form
      className="flex flex-wrap items-end gap-2 text-ink"
      {...submitsTo((form) => onAllow(Number(form.get("calls"))))}
    >
      <Field label={t("allow")}>
        <Input
          name="calls"
          type="number"
          required
          min={1}
          max={100_000}
          defaultValue={total.unknown}
          className="w-32"
        />
      </Field>
      <Button type="submit" pending={pending}>
        {t("pay")}
      </Button>
    </form>
  );
  return (
    <>
      {spent.calls > 0 && <Note title={t("spent", { calls: spent.calls, cost })} />}
      {total.unknown > 0 && (
        <Note title={t("unknown", { count: total.unknown })} actions={form}>
          {t("unknownHint")}
        </Note>
      )}
    </>
  );
}
