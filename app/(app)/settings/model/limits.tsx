import { useState } from "react";
import { parseNumber } from "#engine/steps/numbers.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Card, Field, Input, ProblemNote, submitsTo, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Name = "daily" | "monthly" | "input" | "output" | "concurrency";

export function Limits({ limits }: { limits: OutputOf<"setModelLimits"> }) {
  const t = useMessages();
  const format = useFormat();
  const save = useAction("setModelLimits", { inline: true });
  const { caps, price, standInPrice, fromEnvironment } = limits;
  const own = price?.own ? price : undefined;
  const saved = { ...caps, input: own?.input ?? null, output: own?.output ?? null, concurrency: limits.concurrency };
  const [typed, setTyped] = useState<Partial<Record<Name, string>>>({});
  /** Null when it is empty, undefined when it is no amount. */
  const read = (name: Name) => (typed[name] === undefined ? saved[name] : amountIn(typed[name]));

  async function submit() {
    const [daily, monthly, input, output] = [read("daily"), read("monthly"), read("input"), read("output")];
    if (daily === undefined || monthly === undefined || input === undefined || output === undefined) return;
    const concurrency = read("concurrency");
    if (concurrency === undefined) return;
    const changed = (...names: Name[]) => names.some((name) => typed[name] !== undefined);
    const stored = await save.run({
      caps: changed("daily", "monthly") ? { daily, monthly } : undefined,
      price: changed("input", "output") ? (input === null || output === null ? null : { input, output }) : undefined,
      concurrency: changed("concurrency") ? (concurrency ?? undefined) : undefined,
    });
    if (!stored) return;
    setTyped({});
    toast.success(t("saved"));
  }

  const field = (name: Name, fixed: boolean, placeholder?: string, required = false) => (
    <Field
      label={t(`limits.${name}`)}
      hint={fixed && t("limits.fixed")}
      error={read(name) === undefined && t("limits.notAnAmount")}
    >
      <Input
        name={name}
        inputMode="decimal"
        disabled={fixed}
        required={required}
        placeholder={placeholder}
        value={typed[name] ?? saved[name] ?? ""}
        onValue={(value) => setTyped({ ...typed, [name]: value })}
      />
    </Field>
  );
  const listed = (side: "input" | "output") => (price && !price.own ? format.number(price[side], 4) : undefined);
  const halfPriced = read("input") !== null || read("output") !== null;
  const standIn = { input: format.money(standInPrice.input), output: format.money(standInPrice.output) };

  return (
    <Card title={t("limits.title")} description={t("limits.help")}>
      <form className="grid gap-4 sm:grid-cols-2" {...submitsTo(submit)}>
        {field("daily", fromEnvironment.daily, t("limits.noCap"))}
        {field("monthly", fromEnvironment.monthly, t("limits.noCap"))}
        {field("input", fromEnvironment.price, listed("input"), halfPriced)}
        {field("output", fromEnvironment.price, listed("output"), halfPriced)}
        <p className="-mt-2 text-muted text-xs sm:col-span-2">
          {price ? t("limits.listPrice") : t("limits.noPrice", standIn)}
        </p>
        {field("concurrency", fromEnvironment.concurrency, undefined, true)}
        <ProblemNote problem={save.problem} className="sm:col-span-2" />
        <div className="sm:col-span-2">
          <Button type="submit" pending={save.pending}>
            {t("limits.save")}
          </Button>
        </div>
      </form>
    </Card>
  );
}

function amountIn(text: string): number | null | undefined {
  if (!text.trim()) return null;
  const amount = parseNumber(text);
  return amount !== undefined && amount >= 0 ? amount : undefined;
}
