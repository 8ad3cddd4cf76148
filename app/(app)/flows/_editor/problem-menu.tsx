import { CircleAlert, TriangleAlert } from "lucide-react";
import { useProblem } from "@/app/_i18n/index.ts";
import { Button, Menu, MenuItem } from "@/app/_ui/index.ts";
import { useEditor } from "./editor-state.tsx";
import { useMessages } from "./messages.ts";

/** Every problem of the flow, each leading to its card. */
export function ProblemMenu() {
  const t = useMessages();
  const say = useProblem();
  const { check, select } = useEditor();
  const problems = check.problems.filter(({ code }) => code !== "no-steps");
  if (problems.length === 0) return null;
  const broken = problems.some(({ severity }) => severity === "error");
  const trigger = (
    <Button
      size="sm"
      icon={broken ? CircleAlert : TriangleAlert}
      className={`absolute top-3 right-3 ${broken ? "text-danger" : "text-warning"}`}
    >
      {t("problems", { count: problems.length })}
    </Button>
  );
  return (
    <Menu trigger={trigger} className="max-w-[min(24rem,95vw)]">
      {problems.map((problem) => (
        <MenuItem
          key={`${problem.message} ${problem.path}`}
          icon={problem.severity === "error" ? CircleAlert : TriangleAlert}
          className="py-1.5"
          onSelect={() => select(problem.step ? [problem.step] : [])}
        >
          {problem.code === "unknown-start" ? t("notConnected") : say(problem).message}
        </MenuItem>
      ))}
    </Menu>
  );
}
