package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type schemas struct {
	Provider    field
	Resources   map[string]field
	DataSources map[string]field
}

// field is a row of a table in src/providers: a whole type, or an attribute or block in it.
type field struct {
	Type     string
	Syntax   string
	MinItems int64 `json:"min_items"`
	MaxItems int64 `json:"max_items"`
	Fields   map[string]field

	Required, Optional, Computed, Sensitive, Deprecated bool
}

func loadSchemas(path string) (schemas, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return schemas{}, err
	}
	var table map[string]field
	if err := json.Unmarshal(text, &table); err != nil {
		return schemas{}, fmt.Errorf("%s: %w", path, err)
	}
	all := schemas{table["provider"], map[string]field{}, map[string]field{}}
	delete(table, "provider")
	delete(table, "about")
	for key, row := range table {
		if name, isDataSource := strings.CutPrefix(key, "data."); isDataSource {
			all.DataSources[name] = row
		} else {
			all.Resources[name] = row
		}
	}
	return all, nil
}

var blockNesting = map[string]proto.SchemaNestedBlockNestingMode{
	"object":       proto.SchemaNestedBlockNestingModeSingle,
	"list(object)": proto.SchemaNestedBlockNestingModeList,
	"set(object)":  proto.SchemaNestedBlockNestingModeSet,
	"map(object)":  proto.SchemaNestedBlockNestingModeMap,
}

var objectNesting = map[string]proto.SchemaObjectNestingMode{
	"object":       proto.SchemaObjectNestingModeSingle,
	"list(object)": proto.SchemaObjectNestingModeList,
	"set(object)":  proto.SchemaObjectNestingModeSet,
	"map(object)":  proto.SchemaObjectNestingModeMap,
}

func protoSchemas(all map[string]field) map[string]*proto.Schema {
	out := map[string]*proto.Schema{}
	for name, row := range all {
		out[name] = row.schema()
	}
	return out
}

func (f field) isBlock() bool {
	return f.Syntax == "block"
}

func (f field) schema() *proto.Schema {
	return &proto.Schema{Block: f.block()}
}

func (f field) block() *proto.SchemaBlock {
	out := &proto.SchemaBlock{Attributes: f.attributes(), Deprecated: f.Deprecated}
	for name, inner := range f.Fields {
		if inner.isBlock() {
			out.BlockTypes = append(out.BlockTypes, &proto.SchemaNestedBlock{
				TypeName: name,
				Block:    inner.block(),
				Nesting:  blockNesting[inner.Type],
				MinItems: inner.MinItems,
				MaxItems: inner.MaxItems,
			})
		}
	}
	return out
}

func (f field) attributes() (out []*proto.SchemaAttribute) {
	for name, inner := range f.Fields {
		if inner.isBlock() {
			continue
		}
		attribute := &proto.SchemaAttribute{
			Name:       name,
			Required:   inner.Required,
			Optional:   inner.Optional,
			Computed:   inner.Computed,
			Sensitive:  inner.Sensitive,
			Deprecated: inner.Deprecated,
		}
		if inner.Syntax == "nested" {
			attribute.NestedType = &proto.SchemaObject{
				Attributes: inner.attributes(),
				Nesting:    objectNesting[inner.Type],
			}
		} else {
			attribute.Type = valueType(inner.Type, inner.Fields)
		}
		out = append(out, attribute)
	}
	return out
}

// valueType reads a type such as list(object), whose innermost object has these members.
func valueType(written string, members map[string]field) tftypes.Type {
	outer, item, _ := strings.Cut(strings.TrimSuffix(written, ")"), "(")
	switch outer {
	case "string":
		return tftypes.String
	case "number":
		return tftypes.Number
	case "bool":
		return tftypes.Bool
	case "list":
		return tftypes.List{ElementType: valueType(item, members)}
	case "set":
		return tftypes.Set{ElementType: valueType(item, members)}
	case "map":
		return tftypes.Map{ElementType: valueType(item, members)}
	case "object":
		types := map[string]tftypes.Type{}
		for name, member := range members {
			types[name] = valueType(member.Type, member.Fields)
		}
		return tftypes.Object{AttributeTypes: types}
	}
	return tftypes.DynamicPseudoType
}
