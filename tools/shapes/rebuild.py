#!/usr/bin/env python3
"""Rebuilds src/providers/PROVIDER.json from the output of `terraform providers schema -json`.

A dump has names, types and nesting. What replaces a resource, choices and conflicts come from
the provider's behaviour: PROVIDER.json beside this file, or the Go program in the folder PROVIDER.
No description is copied. See docs/resource-types.md.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
TABLES = HERE.parent.parent / "src" / "providers"
FLAGS = ("required", "optional", "computed", "sensitive", "deprecated", "write_only")
REPLACES = {"replaces": "yes", "replaces_if": "conditional", "planned_in_place": "no"}
RELATIONS = ("conflicts", "exactly_one_of", "at_least_one_of", "required_with")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("provider", help="such as ovh")
    parser.add_argument("version", help="the release that was dumped, such as 2.19.0")
    parser.add_argument("dump", type=Path)
    parser.add_argument("--partial", action="store_true", help="the dump lacks some of the types")
    args = parser.parse_args()

    source, schemas = find_provider(json.loads(args.dump.read_bytes()), args.provider)
    shapes = read_shapes(schemas)
    add_lookups(shapes, HERE / f"{args.provider}-lookups.json")
    for name, behaviour in read_behaviour(args.provider, args.version).items():
        if name in shapes:
            add_behaviour(name, shapes[name]["fields"], behaviour)
        else:
            warn(f"{name} is no longer in the provider")
    for name, shape in shapes.items():
        if name != "provider" and not name.startswith("data."):
            warn_of_unknown_effects(name, shape["fields"])

    about = {"source": source, "version": args.version, "partial": args.partial}
    (TABLES / f"{args.provider}.json").write_text(table_text(about, shapes), encoding="utf-8")


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def find_provider(dump: Json, provider: str) -> tuple[str, Json]:
    """The provider's source without its registry, and its schemas."""
    for address, schemas in dump.get("provider_schemas", {}).items():
        namespace, name = address.split("/")[-2:]
        if name == provider:
            return f"{namespace}/{name}", schemas
    sys.exit(f"the dump has no provider {provider}")


def read_shapes(schemas: Json) -> Json:
    shapes = {"provider": read_shape(schemas["provider"])}
    for name, schema in schemas.get("resource_schemas", {}).items():
        shapes[name] = read_shape(schema)
    for name, schema in schemas.get("data_source_schemas", {}).items():
        shapes[f"data.{name}"] = read_shape(schema)
    return shapes


def add_lookups(shapes: Json, file: Path) -> None:
    """Adds data sources that the dump lacks, and of which only some fields are known."""
    if file.exists():
        for name, schema in json.loads(file.read_bytes()).items():
            shapes.setdefault(f"data.{name}", {"partial": True, **read_shape(schema)})


def read_shape(schema: Json) -> Json:
    return {**flags(schema["block"]), "fields": read_block(schema["block"])}


def flags(holder: Json) -> Json:
    return {flag: True for flag in FLAGS if holder.get(flag)}


def read_block(block: Json) -> Json:
    fields = {name: read_attribute(value) for name, value in block.get("attributes", {}).items()}
    for name, nested in block.get("block_types", {}).items():
        field: Json = {"type": nesting(nested), "syntax": "block"}
        field["required" if nested.get("min_items") else "optional"] = True
        field |= flags(nested["block"])
        field |= {limit: nested[limit] for limit in ("min_items", "max_items") if limit in nested}
        fields[name] = field | {"fields": read_block(nested["block"])}
    return fields


def read_attribute(attribute: Json) -> Json:
    if nested := attribute.get("nested_type"):
        field = {"type": nesting(nested), "syntax": "nested", "fields": read_block(nested)}
    else:
        field = read_type(attribute["type"])
    return field | flags(attribute)


def nesting(nested: Json) -> str:
    mode = nested["nesting_mode"]
    return "object" if mode in ("single", "group") else f"{mode}(object)"


def read_type(written: Any) -> Json:
    match written:
        case "string" | "number" | "bool":
            return {"type": written}
        case ["list" | "set" | "map" as collection, element]:
            field = read_type(element)
            return field | {"type": f"{collection}({field['type']})"}
        case ["object", members]:
            # A value must give every member of an object type.
            fields = {name: read_type(kind) | {"required": True} for name, kind in members.items()}
            return {"type": "object", "fields": fields}
    return {"type": "any"}


def read_behaviour(provider: str, version: str) -> Json:
    program = HERE / provider
    if not program.is_dir():
        written: Json = json.loads((HERE / f"{provider}.json").read_bytes())
        return written
    if f" v{version}\n" not in (program / "go.mod").read_text(encoding="utf-8"):
        sys.exit(f"{program / 'go.mod'} requires another release: `go get` v{version} there first")
    environment = os.environ | {"CGO_ENABLED": "0"}
    output = subprocess.check_output(["go", "run", "."], cwd=program, env=environment)
    printed: Json = json.loads(output)
    return printed


def add_behaviour(name: str, fields: Json, behaviour: Json) -> None:
    for fact, paths in behaviour.items():
        for path in paths:
            field = find_field(fields, path)
            if field is None:
                warn(f"{name} no longer has {path}")
            elif fact in REPLACES:
                set_replaces(field, REPLACES[fact])
            elif fact == "read_only":
                field.pop("optional", None)
            elif isinstance(paths, list):
                field[fact] = True
            elif paths[path] and fact in RELATIONS:
                field[fact] = siblings(name, path, paths[path])
            elif paths[path]:
                field[fact] = paths[path]


def find_field(fields: Json, path: str) -> Json | None:
    field: Json = {"fields": fields}
    for name in path.split("."):
        if name not in field.get("fields", {}):
            return None
        field = field["fields"][name]
    return field


def set_replaces(field: Json, effect: str) -> None:
    """An attribute is one value, so what replaces holds for all inside it. Not so for a block."""
    strength = [None, "no", "conditional", "yes"].index
    field["replaces"] = max(field.get("replaces"), effect, key=strength)
    if effect != "no" and field.get("syntax") == "nested":
        for inner in field["fields"].values():
            if is_settable(inner):
                set_replaces(inner, effect)


def is_settable(field: Json) -> bool:
    return "required" in field or "optional" in field


def siblings(name: str, path: str, others: list[str]) -> list[str]:
    """The names of those other arguments that are in the same block as `path`."""
    block = path.rpartition(".")[0]
    names = []
    for other in others:
        other_block, _, other_name = other.replace(".0.", ".").rpartition(".")
        if other_block != block:
            warn(f"{name}: {path} is tied to {other} in another block, which is not checked")
            return []
        names.append(other_name)
    return sorted(names)


def warn_of_unknown_effects(path: str, fields: Json) -> None:
    for name, field in fields.items():
        if is_settable(field) and name not in ("id", "timeouts"):
            if "replaces" not in field:
                warn(f"nothing says what an edit of {path}.{name} does")
            if "syntax" in field:
                warn_of_unknown_effects(f"{path}.{name}", field["fields"])


def table_text(about: Json, shapes: Json) -> str:
    """JSON with one field a line. Only a type starts a line with a quote: scaffold finds it so."""
    rows = [f'"about": {json.dumps(about)}']
    rows += [row_text(name, shapes[name], "") for name in sorted(shapes)]
    return "{\n" + ",\n".join(rows) + "\n}\n"


def row_text(name: str, row: Json, indent: str) -> str:
    facts = [f'"{key}": {json.dumps(value)}' for key, value in row.items() if key != "fields"]
    if fields := row.get("fields"):
        lines = [row_text(inner, fields[inner], indent + " ") for inner in sorted(fields)]
        facts.append('"fields": {\n' + ",\n".join(lines) + f"\n{indent}}}")
    return f'{indent}"{name}": {{{", ".join(facts)}}}'


if __name__ == "__main__":
    main()
