export { deleteCase, exportCases, getCase, importCases, listCases, saveCase, updateCase } from "./cases.ts";
export { deleteEval, getEval, listEvals, startEval, stopEval } from "./runs.ts";
