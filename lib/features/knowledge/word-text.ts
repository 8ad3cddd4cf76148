import { pageText } from "./page-text.ts";
import { readInThread } from "./read-in-thread.ts";

const READER = {
  library: "mammoth",
  read: `async ({ default: mammoth }, bytes) => {
    const withoutPictures = { convertImage: mammoth.images.imgElement(() => ({ src: "" })) };
    return (await mammoth.convertToHtml({ buffer: Buffer.from(bytes) }, withoutPictures)).value;
  }`,
};

export async function wordText(name: string, bytes: Uint8Array): Promise<string> {
  return pageText(await readInThread<string>(name, bytes, READER));
}
