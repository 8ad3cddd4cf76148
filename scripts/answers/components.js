const FIELDS_TO_SHARE = 4;
/** With fewer fields, a shape may be like a named one by chance. */
const DISTINCTIVE_FIELDS = 8;

/** Makes `schemas` of the shapes that the source names or that answers share, and writes the others in place. */
export function withComponents(document, whole) {
  const shapes = withExtensions(whole);
  const { uses, recursive } = usesIn(document, shapes);
  const shared = [...uses.keys()].filter((place) => {
    const { names, schema } = shapes[place];
    return (
      names ||
      recursive.has(place) ||
      (uses.get(place) > 1 && (schema.allOf || fieldsOf(schema).length >= FIELDS_TO_SHARE))
    );
  });
  const names = new Map();
  for (const place of shared.toSorted((one, other) => !shapes[one].names - !shapes[other].names)) {
    const { names: given = [], path, schema } = shapes[place];
    const taken = new Set(names.values());
    const choices = [...given, ...namesAt(path, schema)].map(pascalCase);
    names.set(place, choices.find((name) => !taken.has(name)) ?? `${choices.at(-1)}${names.size}`);
  }

  const resolved = (value) =>
    mapReferences(value, ({ $ref, ...rest }) => ({
      ...(names.has($ref) ? { $ref: `#/components/schemas/${names.get($ref)}` } : resolved(shapes[$ref].schema)),
      ...rest,
    }));
  const schemas = [...names].map(([place, name]) => [name, resolved(shapes[place].schema)]).sort(byKey);
  return { ...resolved(document), schemas: Object.fromEntries(schemas) };
}

/** The same for schemas that differ only in their descriptions and in the order of their fields. */
export function contentOf(schema) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, { description: _, ...field }]) => [name, field]);
  return JSON.stringify({ ...schema, properties: fields.sort(byKey), required: schema.required?.toSorted() });
}

export function isDistinctive(schema) {
  return fieldsOf(schema).length >= DISTINCTIVE_FIELDS;
}

/** A shape that has all the fields of a named one, such as a draft with its earlier wording, lists only its own. */
function withExtensions(shapes) {
  const size = ({ schema }) => fieldsOf(schema).length;
  const bases = shapes
    .filter(({ names, schema }) => names && isDistinctive(schema))
    .sort((one, other) => size(other) - size(one));
  return shapes.map((shape) => {
    const base = bases.find(({ schema }) => isExtension(shape.schema, schema));
    return base
      ? { ...shape, schema: { allOf: [{ $ref: shapes.indexOf(base) }, without(shape.schema, base.schema)] } }
      : shape;
  });
}

function usesIn(document, shapes) {
  const uses = new Map();
  const recursive = new Set();
  const count = (value, within) =>
    mapReferences(value, ({ $ref }) => {
      uses.set($ref, (uses.get($ref) ?? 0) + 1);
      if (within.includes($ref)) recursive.add($ref);
      if (uses.get($ref) === 1) count(shapes[$ref].schema, [...within, $ref]);
    });
  count(document, []);
  return { uses, recursive };
}

function mapReferences(value, change) {
  return JSON.parse(JSON.stringify(value, (_key, part) => (typeof part?.$ref === "number" ? change(part) : part)));
}

function isExtension(schema, base) {
  const added = without(schema, base);
  return fieldsOf(added).length > 0 && contentOf(without(schema, added)) === contentOf(base);
}

function without(schema, { properties: others }) {
  const properties = Object.entries(schema.properties ?? {}).filter(([name]) => !(name in others));
  const required = schema.required?.filter((name) => !(name in others));
  return { ...schema, properties: Object.fromEntries(properties), required };
}

/** Each of the items of `listNoticeChannels` is a NoticeChannel. One of a union's shapes also bears its `kind`. */
function namesAt(path, { properties }) {
  const kind = properties?.kind?.const;
  const words = (kind ? [path[0], kind] : path).join(" ").replace(/s?( items| \[\])+/g, "");
  return [words.replace(/^[a-z]+/, ""), words];
}

function pascalCase(words) {
  return words.replace(/(?:^|[\W_]+)([a-z\d])/gi, (_all, first) => first.toUpperCase());
}

function fieldsOf({ properties = {} }) {
  return Object.keys(properties);
}

function byKey([one], [other]) {
  return one < other ? -1 : 1;
}
