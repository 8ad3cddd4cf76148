import { PackageOpen } from "lucide-react";
import Link from "next/link";
import { asFlow, calledBy } from "#engine/flow/calls.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { findsOf, needsOf, unpacked, withCalled } from "#engine/flow/edit-calls.ts";
import type { FlowStep } from "#engine/flow/flow.ts";
import { asRecord, withValue } from "#engine/flow/settings.ts";
import { type CalledFlow, copyOf, nameOfCalled } from "#engine/steps/call.ts";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { Button, Field, Note, Options, Select } from "@/app/_ui/index.ts";
import { KindIcon } from "../_canvas/kind-icon.tsx";
import { useEditor } from "../_editor/editor-state.tsx";
import { PanelSection } from "../_editor/panel.tsx";
import { useSettingError, useStepForm } from "../_form/context.ts";
import { useVariableName } from "../_form/variables.tsx";
import { stepNamed } from "../_graph/exits.ts";
import { Changes } from "../_versions/changes.tsx";
import { useMessages } from "./messages.ts";

/** The form of a step that calls a flow. Most of it follows from that flow, and not from the step's kind. */
export function CallForm({ name, step }: { name: string; step: FlowStep }) {
  const t = useMessages();
  const phrase = usePhrase();
  const { id, resources, edit } = useEditor();
  const fetching = useAction("getFlowVersion", { refresh: false });
  const saving = useAction("createCalledFlow");
  const note = useSettingError(["flow"], true);
  // The warning of a newer version has its own section below.
  const error = useStepForm().problems.some(({ severity }) => severity === "error") ? note : undefined;
  const copy = calledBy(step);
  const flows = resources?.flows ?? [];
  const source = flows.find((flow) => flow.id === copy?.id);

  function pin(picked: CalledFlow | undefined) {
    edit((draft) => {
      const current = stepNamed(draft, name);
      return current && picked ? withValue(draft, ["steps", name], withCalled(current, picked)) : draft;
    });
  }

  async function pick(flowId: string) {
    const number = flows.find((flow) => flow.id === flowId)?.version;
    const version = number && (await fetching.run({ id: flowId, number }));
    if (version) pin(copyOf(flowId, version.number, version.definition));
  }

  return (
    <>
      <Field label={t("flow")} error={error} hint={resources && !copy && flows.length === 0 ? t("none") : t("pinned")}>
        <Select value={source?.id ?? ""} onValue={pick}>
          {!source && <option value="">{copy ? phrase(nameOfCalled(copy)) : t("choose")}</option>}
          {flows.map((flow) => (
            <option key={flow.id} value={flow.id}>
              {phrase(nameOfCalled(copy && flow === source ? copy : flow))}
            </option>
          ))}
        </Select>
      </Field>
      {copy && resources && !source && (
        <Note
          actions={
            <Button
              size="sm"
              pending={saving.pending}
              onClick={async () => pin(await saving.run({ id, definition: asFlow(copy) }))}
            >
              {t("saveCopy")}
            </Button>
          }
        >
          {t("copy")}
        </Note>
      )}
      {copy && source && source.version > (copy.version ?? 0) && <Newer copy={copy} {...source} onTake={pin} />}
      {copy && <Values name={name} step={step} copy={copy} />}
      {copy && <Steps name={name} copy={copy} href={source && `/flows/${source.id}`} />}
    </>
  );
}

type NewerProps = { copy: CalledFlow; id: string; version: number; onTake(copy: CalledFlow): void };

function Newer({ copy, id, version: number, onTake }: NewerProps) {
  const t = useMessages();
  const definition = useOperation("getFlowVersion", { id, number }).data?.definition;
  if (!definition) return null;
  return (
    <PanelSection title={t("newer", { number })}>
      <Changes changes={diffFlows(asFlow(copy), definition)} />
      <Button variant="primary" size="sm" className="self-start" onClick={() => onTake(copyOf(id, number, definition))}>
        {t("take", { number })}
      </Button>
    </PanelSection>
  );
}

function Values({ name, step, copy }: { name: string; step: FlowStep; copy: CalledFlow }) {
  const t = useMessages();
  const nameOf = useVariableName();
  const { edit } = useEditor();
  const { variables } = useStepForm();
  const needs = needsOf(copy);
  if (needs.length === 0) return null;
  const paths = variables.toReversed().map(({ path }) => path);
  const records = variables.flatMap(({ path, open }) => (open || path.includes(".") ? path.split(".", 1) : []));
  return (
    <PanelSection title={t("values")}>
      {needs.map(({ name: need, fields }) => {
        const given = String(asRecord(step.values)[need] ?? need);
        const offered = [...new Set(fields ? records.toReversed() : paths)];
        return (
          <Field key={need} label={nameOf({ path: need })} className="grid grid-cols-[2fr_3fr] items-center">
            <Select
              value={offered.includes(given) ? given : ""}
              onValue={(value) => edit((draft) => withValue(draft, ["steps", name, "values", need], value))}
            >
              {!offered.includes(given) && <option value="">{t("choose")}</option>}
              <Options of={offered} label={(path) => nameOf({ path })} />
            </Select>
          </Field>
        );
      })}
    </PanelSection>
  );
}

function Steps({ name, copy, href }: { name: string; copy: CalledFlow; href: string | undefined }) {
  const t = useMessages();
  const format = useFormat();
  const { putBack, select } = useEditor();
  const found = findsOf(copy);
  const open = href && (
    <Link href={href} className="link truncate text-sm">
      {t("open", { name: copy.name })}
    </Link>
  );

  function unpack() {
    putBack((draft) => unpacked(draft, name));
    select([]);
  }

  return (
    <PanelSection title={t("steps")} action={open}>
      <ul className="flex flex-col gap-1.5 text-sm">
        {Object.entries(copy.steps).map(([inner, { kind }]) => (
          <li key={inner} className="flex items-center gap-2">
            <KindIcon kind={kind} />
            <span className="truncate">{inner}</span>
          </li>
        ))}
      </ul>
      {found.length > 0 && <p className="text-muted text-sm">{t("found", { names: format.list(found) })}</p>}
      <Button size="sm" icon={PackageOpen} className="self-start" onClick={unpack}>
        {t("unpack")}
      </Button>
    </PanelSection>
  );
}
