export { deleteCase, exportCases, getCase, importCases, listCases, saveCase, updateCase } from "./cases.ts";
export * from "./runs.ts";
