import { SymbolFlags, TypeFlags } from "typescript/sync";
import { contentOf, isDistinctive } from "./components.js";
import { identityOf, membersOf, NOTHING } from "./names.js";

const PLAIN = [
  [TypeFlags.StringLike, "string"],
  [TypeFlags.NumberLike, "number"],
  [TypeFlags.BooleanLike, "boolean"],
];

/**
 * Writes types as the JSON Schema of what `JSON.stringify` makes of them. Each object and union is kept once in
 * `shapes`, and a schema refers to it by its place there. `path` leads from an operation's name to the type.
 */
export function schemaWriter(checker, namesOf) {
  const shapes = [];
  const byType = new Map();
  const byContent = new Map();

  function schemaOf(type, path) {
    const members = membersOf(type);
    const present = members.filter(({ flags }) => !(flags & NOTHING));
    if (present.length === 0) return { type: "null" };
    const schema = present.length > 1 ? unionOf(type, present, path) : single(present[0], path);
    return present.length < members.length ? orNull(schema) : schema;
  }

  function single(type, path) {
    const plain = plainTypeOf(type);
    if (plain) return type.isLiteralType() ? { type: plain, const: type.value } : { type: plain };
    if (type.flags & TypeFlags.Unknown) return { description: "Any JSON value." };
    if (checker.isArrayType(type)) {
      const [item] = checker.getTypeArguments(type);
      return item.flags & TypeFlags.Never
        ? { type: "array", maxItems: 0 }
        : { type: "array", items: schemaOf(item, [...path, "[]"]) };
    }
    if (type.isTupleType()) {
      const items = checker.getTypeArguments(type).map((item) => schemaOf(item, path));
      const { fixedLength } = type.getTarget();
      return {
        type: "array",
        prefixItems: items.slice(0, fixedLength),
        items: items[fixedLength] ?? false,
        minItems: fixedLength,
      };
    }
    if (type.getSymbol()?.name === "Date") return { type: "string", format: "date-time" };
    const isData = (type.isObjectType() || type.isIntersectionType()) && type.getCallSignatures().length === 0;
    if (!isData) throw undescribed(type, path);
    return shape(type, path, () => objectOf(type, path));
  }

  function unionOf(type, members, path) {
    const plain = [...new Set(members.map(plainTypeOf))];
    if (plain.length === 1 && plain[0] === "boolean") return { type: "boolean" };
    return shape(type, path, () => {
      if (plain.length === 1 && plain[0] && members.every((member) => member.isLiteralType()))
        return { type: plain[0], enum: members.map(({ value }) => value) };
      const alike = Map.groupBy(members, (member) => (member.isLiteralType() ? plainTypeOf(member) : member));
      const schemas = [...alike].map(([kind, [first, ...more]]) => {
        if (more.length === 0) return single(first, path);
        return kind === "boolean" ? { type: kind } : { type: kind, enum: [first, ...more].map(({ value }) => value) };
      });
      const anyOf = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
      return anyOf.length > 1 ? { anyOf } : anyOf[0];
    });
  }

  function objectOf(type, path) {
    const properties = {};
    const required = [];
    for (const field of type.getProperties()) {
      const value = checker.getTypeOfSymbol(field);
      const members = membersOf(value);
      const written = members.filter(({ flags }) => !(flags & (TypeFlags.Undefined | TypeFlags.Never)));
      if (written.length === 0) continue;
      // `undefined` leaves a field out; only `null` makes it null.
      const isNullable = written.some(({ flags }) => flags & TypeFlags.Null);
      const schema = schemaOf(isNullable || value.flags & TypeFlags.Unknown ? value : value.getNonNullableType(), [
        ...path,
        field.name,
      ]);
      const description = field.getDocumentationComment(checker).replace(/\s+/g, " ");
      properties[field.name] = description ? { ...schema, description } : schema;
      const mayLack =
        field.flags & SymbolFlags.Optional || value.flags & TypeFlags.Unknown || written.length < members.length;
      if (!mayLack) required.push(field.name);
    }
    const [index] = type.getIndexInfos();
    const additionalProperties = index && schemaOf(index.valueType, path);
    if (Object.keys(properties).length > 0) return { type: "object", properties, required, additionalProperties };
    if (!index && path.length === 1) throw undescribed(type, path);
    return index ? { type: "object", additionalProperties } : { type: "object", maxProperties: 0 };
  }

  /** A type can hold itself, so it has its place before it is written. */
  function shape(type, path, write) {
    const identity = identityOf(type);
    if (!byType.has(identity)) {
      const own = { path };
      byType.set(identity, shapes.push(own) - 1);
      own.schema = write();
      // A map, or a choice of plain types, reads better in place than under a name such as `Row`.
      const { properties, enum: values, anyOf } = own.schema;
      const names = properties || values || anyOf?.some((one) => "$ref" in one) ? namesOf(type) : undefined;
      const content = contentOf(own.schema) + (isDistinctive(own.schema) ? "" : names);
      const place = byContent.get(content) ?? byType.get(identity);
      byContent.set(content, place);
      byType.set(identity, place);
      shapes[place].names ??= names;
    }
    const found = shapes[byType.get(identity)];
    if (path.length < found.path.length) found.path = path;
    return { $ref: byType.get(identity) };
  }

  function undescribed(type, path) {
    return new Error(
      `The answer at ${path.join(".")} has the type ${checker.typeToString(type)}, which describes no JSON.`,
    );
  }

  return { schemaOf, shapes };
}

function plainTypeOf({ flags }) {
  return PLAIN.find(([flag]) => flags & flag)?.[1];
}

function orNull(schema) {
  const isBare = Object.keys(schema).join() === "type";
  return isBare ? { type: [schema.type, "null"] } : { anyOf: [schema, { type: "null" }] };
}
