import { type ComponentType, useState } from "react";
import { asRecord, type Settings } from "#engine/flow/settings.ts";
import { nested } from "#engine/steps/with-values.ts";
import { isGraphQl } from "#platform/base/graphql.ts";
import { isObject, leavesOf } from "#platform/base/json.ts";
import { phrase } from "#platform/base/phrase.ts";
import { Field, Options, Select, Textarea } from "@/app/_ui/index.ts";
import type { ControlProps } from "./context.ts";
import { useMessages } from "./request-messages.ts";
import { Section } from "./section.tsx";

type Mode = "fields" | "graphql" | "json";
type BodyProps = ControlProps & { Setting: ComponentType<ControlProps> };

const CODE = "field-sizing-content min-h-24 font-mono text-xs";

const leaves = (body: unknown) => (Object.keys(asRecord(body)).length > 0 ? leavesOf(body) : []);
const orNothing = (body: unknown) => (leaves(body).length > 0 ? body : undefined);
const fitsFields = (body: unknown) =>
  leaves(body).every(
    ([path, leaf]) => typeof leaf === "string" && path.every((key) => typeof key === "number" || !/\.|^\d+$/.test(key)),
  );

/** A request's JSON, as named fields, as a GraphQL query with its variables, or as it is. */
export function RequestBody(props: BodyProps) {
  const { path, value, onChange } = props;
  const t = useMessages();

  const body = asRecord(value);
  const { query = "", variables, ...others } = body;
  const isQuery = typeof query === "string" && Object.keys(others).length === 0;
  const fits: Record<Mode, boolean> = {
    fields: fitsFields(body),
    graphql: isQuery && fitsFields(orNothing(variables)),
    json: true,
  };
  const likely = isGraphQl(query) ? "graphql" : "fields";
  const [wanted, want] = useState<Mode>(fits[likely] ? likely : "json");
  const mode = fits[wanted] ? wanted : "json";
  const change = (changed: Settings, typed?: ControlProps["path"]) =>
    onChange(orNothing(Object.fromEntries(Object.entries(changed).filter(([, one]) => one !== undefined))), typed);

  function switchTo(chosen: Mode) {
    if (chosen === "graphql" && !fits.graphql) onChange({ variables: body });
    want(chosen);
  }

  return (
    <Section {...props}>
      <Select aria-label={t("writtenAs")} value={mode} onValue={(chosen) => switchTo(chosen as Mode)}>
        <Options
          of={(["fields", "graphql", "json"] as const).filter((one) => fits[one] || fits.fields)}
          label={(one) => t(`mode.${one}`)}
        />
      </Select>
      {mode === "json" && <Json {...props} />}
      {mode === "fields" && <Leaves {...props} />}
      {mode === "graphql" && (
        <>
          <Field label={t("query")} hint={t("queryHint")}>
            <Textarea
              value={String(query)}
              spellCheck={false}
              className={CODE}
              placeholder="query ($email: String!) { orders(email: $email) { email status } }"
              onValue={(text) => change({ query: text || undefined, variables }, path)}
            />
          </Field>
          <Leaves
            {...props}
            value={variables}
            onChange={(changed, typed) => change({ ...body, variables: changed }, typed)}
          />
        </>
      )}
      {mode === "fields" && leaves(body).length > 0 && <p className="text-muted text-xs">{t("nesting")}</p>}
    </Section>
  );
}

/** Each string under its dotted path, in the form's own control for named items. */
function Leaves({ Setting, field, path, value, siblings, onChange }: BodyProps) {
  const flat = Object.fromEntries(leaves(value).map(([at, leaf]) => [at.join("."), leaf]));
  function change(changed: unknown, typed?: typeof path) {
    const entries = Object.entries(asRecord(changed));
    const body = nested(
      entries.map(([name, leaf]) => [name.split("."), leaf]),
      {},
    );
    // A name cannot be both a field and the group of another.
    if (leaves(body).length === entries.length) onChange(orNothing(body), typed);
  }
  const item = { label: "Field", starting: "", widget: "short-template" as const };
  return (
    <div className="[&>fieldset>legend]:sr-only">
      <Setting
        field={{ key: field.key, label: phrase("Fields"), widget: "map", required: false, item }}
        path={[`${path.join(".")}.`]}
        value={flat}
        siblings={siblings}
        onChange={change}
      />
    </div>
  );
}

function Json({ path, value, onChange }: ControlProps) {
  const t = useMessages();
  const stored = value === undefined ? "" : JSON.stringify(value, null, 2);
  // What was typed stays only as long as the body is the one that it was typed over, so that undo shows.
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const text = typed?.over === stored ? typed.text : stored;
  function type(text: string) {
    const body = objectIn(text);
    setTyped({ text, over: body ? (orNothing(body) ? JSON.stringify(body, null, 2) : "") : stored });
    if (body) onChange(orNothing(body), path);
  }
  return (
    <Field hint={t("jsonHint")} error={!objectIn(text) && t("notJson")}>
      <Textarea aria-label={t("json")} value={text} spellCheck={false} className={CODE} onValue={type} />
    </Field>
  );
}

function objectIn(text: string): Settings | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
