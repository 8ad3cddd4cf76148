import type { Connection } from "./connection.ts";

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

interface Tokens {
  /** Cached ones included. */
  input: number;
  output: number;
  cacheRead?: number | undefined;
  cacheWrite?: number | undefined;
}

export type Tariff = (tokens: Tokens) => number;

/** Dearer than nearly every model. Caps count with it when the price is unknown; it is never shown as a cost. */
export const STAND_IN_PRICE: Price = { input: 10, output: 50 };

export function flatTariff(price: Price): Tariff {
  return ({ input, output }) => (input * price.input + output * price.output) / 1e6;
}

/** The administrator's price, or else the list price. Null when there is neither. */
export async function tariffFor(connection: Connection, override: Price | null): Promise<Tariff | null> {
  if (override) return flatTariff(override);
  if (connection.local) return null;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed = ({ input, output, cacheRead = 0, cacheWrite = 0 }: Tokens) => {
    const read = Math.min(cacheRead, input);
    const cached = { cache_read_tokens: read, cache_write_tokens: Math.min(cacheWrite, input - read) };
    const usage = { input_tokens: input, output_tokens: output, ...cached };
    return calcPrice(usage, connection.id, { providerApiUrl: connection.baseUrl })?.total_price;
  };
  // The list also has models whose price is missing, and those come out as free.
  if (!listed({ input: 1000, output: 1000 })) return null;
  return (tokens) => listed(tokens) ?? flatTariff(STAND_IN_PRICE)(tokens);
}
