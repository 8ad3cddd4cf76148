import { Check, Scale } from "lucide-react";
import { useState } from "react";
import { asRecord, withValue } from "#engine/flow/settings.ts";
import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Button, cn, Field, Note, Options, ProblemNote, Select } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages } from "./messages.ts";

type Position = OutputOf<"compareCare">["positions"][number];
type OnTry = (messageId: string) => void;

/** All of a Sort step that the comparison depends on. */
const sortingOf = (categories: unknown) =>
  JSON.stringify(
    Object.entries(asRecord(categories)).map(([name, one]) => [
      name,
      asRecord(one).description,
      asRecord(one).keywords,
    ]),
  );

/** What each position of a Sort step's Care would have done, and a button to choose it. */
export function CareComparison({ onTry }: { onTry: OnTry }) {
  const t = useMessages();
  const { id, flow, check, resources, editable, edit, save } = useEditor();
  // A Sort step inside a call is set in its own flow.
  const sorts = [...check.steps].filter(([name, { kind }]) => kind.sorts && Object.hasOwn(flow.steps, name));
  const [picked, pick] = useState<string>();
  const [step = "", sort] = sorts.find(([name]) => name === picked) ?? sorts[0] ?? [];
  const [comparing, setComparing] = useState(false);
  // It takes seconds, so only the button asks. The answer is kept while an example is open in Try it.
  const { data, problem, refetch } = useOperation("compareCare", { id, step }, { enabled: false });
  if (!sort || !editable || !resources?.model) return null;
  const current = data && sortingOf(data.categories) === sortingOf(sort.settings.categories) ? data : undefined;

  async function compare() {
    setComparing(true);
    if (await save()) await refetch();
    setComparing(false);
  }

  return (
    <div className="border-t pt-4">
      <PanelSection title={t("care.title")}>
        <p className="text-muted text-sm">
          {current?.checked ? t("care.basis", { mails: current.mails }) : t("care.about")}
        </p>
        {sorts.length > 1 && (
          <Field label={t("care.step")}>
            <Select value={step} onValue={pick}>
              <Options of={sorts.map(([name]) => name)} />
            </Select>
          </Field>
        )}
        <ProblemNote problem={problem} />
        {current?.checked === 0 && <Note>{t("care.none")}</Note>}
        {current && current.checked > 0 && (
          <>
            {current.positions.every(({ calls }) => calls === current.mails) && <Note>{t("care.tooEarly")}</Note>}
            <ul aria-label={t("care.title")} className="flex flex-col gap-2">
              {current.positions.map((position) => (
                <PositionCard
                  key={position.care}
                  position={position}
                  mails={current.mails}
                  chosen={position.care === sort.settings.care}
                  onChoose={() => edit((draft) => withValue(draft, ["steps", step, "care"], position.care))}
                  onTry={onTry}
                />
              ))}
            </ul>
            <p className="text-muted text-xs">{t("care.estimate", { checked: current.checked })}</p>
          </>
        )}
        <Button size="sm" icon={Scale} className="self-start" pending={comparing} onClick={compare}>
          {t(current ? "care.again" : "care.compare")}
        </Button>
      </PanelSection>
    </div>
  );
}

interface CardProps {
  position: Position;
  mails: number;
  chosen: boolean;
  onChoose(): void;
  onTry: OnTry;
}

function PositionCard({ position, mails, chosen, onChoose, onTry }: CardProps) {
  const t = useMessages();
  const format = useFormat();
  const { care, calls, cost, wrong, halfAnswered, unchecked, examples } = position;
  const name = t(`care.position.${care}`);
  const free = 1 - calls / mails;
  const faults = t("care.faults", { wrong, half: halfAnswered });
  return (
    <li className={cn("flex flex-col gap-1.5 rounded-lg border p-3 text-sm", chosen && "border-accent")}>
      <div className="flex min-h-7 items-center justify-between gap-2">
        <h4 className="font-semibold">{name}</h4>
        {chosen ? (
          <Badge tone="accent">
            <Check aria-hidden className="size-3" />
            {t("care.chosen")}
          </Badge>
        ) : (
          <Button size="sm" aria-label={t("care.chooseOne", { position: name })} onClick={onChoose}>
            {t("care.choose")}
          </Button>
        )}
      </div>
      <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-sunken">
        <div className="h-full bg-learned" style={{ width: `${free * 100}%` }} />
      </div>
      <p className="flex flex-wrap justify-between gap-x-3 tabular-nums">
        <span className="font-medium">{t("care.free", { share: format.percent(free) })}</span>
        <span className="text-muted">
          {t("care.calls", { calls })}
          {cost !== null && ` · ${t("care.cost", { cost: format.money(cost) })}`}
        </span>
      </p>
      {wrong + halfAnswered === 0 ? (
        <p className="text-muted">{t("care.faultless")}</p>
      ) : (
        <details>
          <summary className="font-medium text-warning">{faults}</summary>
          <ul className="-mx-3 mt-1">
            {examples.map((example) => (
              <Slip key={example.mail.id} {...example} onTry={onTry} />
            ))}
          </ul>
        </details>
      )}
      {unchecked > 0 && <p className="text-muted text-xs">{t("care.unchecked", { count: unchecked })}</p>}
    </li>
  );
}

function Slip({ mail, fault, rung, got, asks, onTry }: Position["examples"][number] & { onTry: OnTry }) {
  const t = useMessages();
  const format = useFormat();
  const listed = (names: (string | null)[]) =>
    format.list([...new Set(names)].map((name) => name ?? t("somethingElse")));
  const missed = fault === "more" ? asks.filter((name) => !got.includes(name)) : asks;
  return (
    <li>
      <button
        type="button"
        onClick={() => onTry(mail.id)}
        className="wrap-anywhere block w-full px-3 py-1.5 text-left text-muted text-xs -outline-offset-2 hover:bg-canvas"
      >
        <span className="block truncate text-accent">{mail.subject || t("noSubject")}</span>
        {t(`care.${fault}`, { got: listed(got), asks: listed(missed) })}
        {rung === "model" && ` ${t("care.byModel")}`}
      </button>
    </li>
  );
}
