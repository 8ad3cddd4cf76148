import { knowledgeError } from "./problems.ts";
import { readInThread } from "./read-in-thread.ts";

const MOST_PAGES = 500;

const READER = {
  library: "unpdf",
  read: `async ({ extractText, getDocumentProxy }, bytes) => {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
    return pdf.numPages > ${MOST_PAGES} ? null : (await extractText(pdf)).text;
  }`,
};

export async function pdfText(name: string, bytes: Uint8Array) {
  const pages = await readInThread<string[] | null>(name, bytes, READER);
  if (!pages) throw knowledgeError("document-too-large", { name, limit: `${MOST_PAGES} pages` });
  const unreadPages = pages.flatMap((page, at) => (/\p{L}/u.test(page) ? [] : at + 1));
  if (unreadPages.length === pages.length) throw knowledgeError("document-scanned", { name });
  return { text: pages.join("\n\n"), unreadPages };
}
