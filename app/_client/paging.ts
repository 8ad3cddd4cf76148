/** How many rows these lists show at a time. */
export const PAGE = { documents: 100, memories: 50, cases: 100, history: 5 };
