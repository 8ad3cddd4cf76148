/** First and last of each unbroken run. Years of mail usually make a handful. */
export type UidRanges = [first: number, last: number][];

export function toRanges(uids: number[]): UidRanges {
  const ranges: UidRanges = [];
  for (const uid of uids.toSorted((one, other) => one - other)) {
    const latest = ranges.at(-1);
    if (latest?.[1] === uid - 1) latest[1] = uid;
    else ranges.push([uid, uid]);
  }
  return ranges;
}

export function fromRanges(ranges: UidRanges): number[] {
  return ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
}
