/** Derives a value once for each object, and keeps it for as long as that object lives. */
export function perObject<Key extends object, Value>(derive: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, derive(key));
    return values.get(key) as Value;
  };
}

/** Derives a value once for each text, or for equal JSON. Past `most` values, it begins anew. */
export function cached<Key, Value>(most: number, derive: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    const name = typeof key === "string" ? key : JSON.stringify(key);
    if (!values.has(name)) {
      if (values.size >= most) values.clear();
      values.set(name, derive(key));
    }
    return values.get(name) as Value;
  };
}
