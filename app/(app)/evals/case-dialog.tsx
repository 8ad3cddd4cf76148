"use client";

import { useState } from "react";
import { ROUTES } from "#engine/decision/decide.ts";
import type { Effect } from "#engine/flow/effects.ts";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Checkbox, EditDialog, Field, Input, Options, Select, Textarea } from "@/app/_ui/index.ts";
import { useEffectWords } from "../flows/_replay/changes.tsx";
import { useMessages } from "./messages.ts";
import { CaseMail } from "./result.tsx";
import { OUTCOMES, useWords } from "./words.ts";

/** Marks a category's name in the list, apart from "not checked" and "otherwise". */
const NAMED = "category:";
const NOTHING: Effect[] = [{ kind: "end" }];

export function CaseDialog({ id, close }: { id: string; close(): void }) {
  const t = useMessages();
  const words = useWords();
  const say = useEffectWords();
  const readOnly = !useViewer().can("design");
  const { data } = useOperation("getCase", { id });
  const save = useAction("updateCase", { inline: true });
  const remove = useAction("deleteCase");
  if (!data) return null;
  const choices = [...new Set([...data.categories, ...(data.expected.also ?? []), null])];
  const { category, also, route, outcome, effects, asksFor, includes, excludes, tools, maxCalls } = data.expected;

  function submit(field: (name: string) => string) {
    const lines = (name: string) =>
      field(name).trim()
        ? field(name)
            .trim()
            .split(/\s*\n\s*/)
        : undefined;
    const expected = {
      category: field("category") === "otherwise" ? null : field("category").slice(NAMED.length) || undefined,
      also: field("also") ? choices.filter((_, place) => field(`also-${place}`)) : undefined,
      route: ROUTES.find((known) => known === field("route")),
      outcome: OUTCOMES.find((known) => known === field("outcome")),
      effects: field("effects") ? effects : undefined,
      asksFor: field("asksFor") ? asksFor : undefined,
      includes: lines("includes"),
      excludes: lines("excludes"),
      tools: lines("tools"),
      maxCalls: field("maxCalls") ? Number(field("maxCalls")) : undefined,
    };
    return save.run({ id, name: field("name"), expected });
  }

  return (
    <EditDialog
      title={t("case.title")}
      readOnly={readOnly}
      action={save}
      save={submit}
      remove={() => remove.run({ id })}
      close={close}
    >
      <CaseMail saved={data} />
      {/* The fields start again if a newer answer replaces a cached one. */}
      <fieldset
        key={JSON.stringify([data.name, data.expected])}
        disabled={readOnly}
        className="grid gap-4 sm:grid-cols-2"
      >
        <Field label={t("name")} className="sm:col-span-2">
          <Input name="name" required maxLength={100} defaultValue={data.name} />
        </Field>
        <Field label={t("category")} className="sm:col-span-2">
          <Select name="category" defaultValue={category === null ? "otherwise" : category ? NAMED + category : ""}>
            <option value="">{t("case.unchecked")}</option>
            {[...new Set([...data.categories, category ?? []].flat())].map((name) => (
              <option key={name} value={NAMED + name}>
                {name}
              </option>
            ))}
            <option value="otherwise">{t("otherwise")}</option>
          </Select>
        </Field>
        <FurtherRequests also={also} choices={choices} />
        <Field label={t("case.route")}>
          <Select name="route" defaultValue={route}>
            <option value="">{t("case.unchecked")}</option>
            <Options of={ROUTES} label={(name) => words.route(name)} />
          </Select>
        </Field>
        <Field label={t("case.outcome")}>
          <Select name="outcome" defaultValue={outcome}>
            <option value="">{t("case.unchecked")}</option>
            <Options of={OUTCOMES} label={(name) => words.outcome(name)} />
          </Select>
        </Field>
        {asksFor && (
          <Checkbox
            name="asksFor"
            defaultChecked
            label={t("case.asksFor", { tool: asksFor })}
            className="sm:col-span-2"
          />
        )}
        {effects && (
          <div className="sm:col-span-2">
            <Checkbox name="effects" defaultChecked label={t("case.effects")} />
            <ol className="wrap-anywhere mt-1 ml-6.5 list-inside list-decimal space-y-1 text-sm">
              {[...(effects.length > 0 ? effects : NOTHING).entries()].map(([position, effect]) => (
                <li key={position}>
                  {say(effect)}
                  {effect.text && <span className="ml-4 line-clamp-2 text-muted text-xs">{effect.text}</span>}
                </li>
              ))}
            </ol>
          </div>
        )}
        <Field label={t("case.includes")} hint={t("case.includesHint")}>
          <Textarea name="includes" rows={2} defaultValue={includes?.join("\n")} />
        </Field>
        <Field label={t("case.excludes")}>
          <Textarea name="excludes" rows={2} defaultValue={excludes?.join("\n")} />
        </Field>
        <Field label={t("case.tools")} hint={t("case.toolsHint")}>
          <Textarea name="tools" rows={2} placeholder="search_knowledge" defaultValue={tools?.join("\n")} />
        </Field>
        <Field label={t("case.maxCalls")} hint={t("case.maxCallsHint")}>
          <Input name="maxCalls" type="number" min={0} defaultValue={maxCalls} />
        </Field>
      </fieldset>
    </EditDialog>
  );
}

function FurtherRequests({ also, choices }: { also: (string | null)[] | undefined; choices: (string | null)[] }) {
  const t = useMessages();
  const words = useWords();
  const [checked, setChecked] = useState(also !== undefined);
  return (
    <div className="sm:col-span-2">
      <Checkbox name="also" checked={checked} onChange={() => setChecked(!checked)} label={t("case.checkAlso")} />
      <fieldset hidden={!checked} aria-label={t("case.also")} className="mt-2 ml-6.5">
        <div className="wrap-anywhere flex flex-wrap gap-x-4 gap-y-1.5">
          {choices.map((name, place) => (
            <Checkbox
              key={name}
              name={`also-${place}`}
              defaultChecked={also?.includes(name)}
              label={words.request(name)}
            />
          ))}
        </div>
        <p className="mt-1.5 text-muted text-xs">{t("case.alsoHint")}</p>
      </fieldset>
    </div>
  );
}
