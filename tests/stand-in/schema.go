package main

import (
	"encoding/json"
	"fmt"
	"os"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type schemas struct {
	Provider    schema            `json:"provider"`
	Resources   map[string]schema `json:"resource_schemas"`
	DataSources map[string]schema `json:"data_source_schemas"`
}

type schema struct {
	Version int64
	Block   block
}

type block struct {
	Attributes map[string]attribute
	Blocks     map[string]nestedBlock `json:"block_types"`
	Deprecated bool
}

type nestedBlock struct {
	Nesting  string `json:"nesting_mode"`
	MinItems int64  `json:"min_items"`
	MaxItems int64  `json:"max_items"`
	Block    block
}

type attribute struct {
	Type   valueType
	Nested *struct {
		Nesting    string `json:"nesting_mode"`
		Attributes map[string]attribute
	} `json:"nested_type"`
	Required, Optional, Computed, Sensitive, Deprecated bool
}

type valueType struct{ tftypes.Type }

func (t *valueType) UnmarshalJSON(text []byte) (err error) {
	t.Type, err = tftypes.ParseJSONType(text)
	return err
}

func loadSchemas(path string) (schemas, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return schemas{}, err
	}
	var file struct {
		Providers map[string]schemas `json:"provider_schemas"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return schemas{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(file.Providers) == 1 {
		for _, only := range file.Providers {
			return only, nil
		}
	}
	return schemas{}, fmt.Errorf("%s must hold exactly one provider", path)
}

var blockNesting = map[string]proto.SchemaNestedBlockNestingMode{
	"single": proto.SchemaNestedBlockNestingModeSingle,
	"group":  proto.SchemaNestedBlockNestingModeGroup,
	"list":   proto.SchemaNestedBlockNestingModeList,
	"set":    proto.SchemaNestedBlockNestingModeSet,
	"map":    proto.SchemaNestedBlockNestingModeMap,
}

var objectNesting = map[string]proto.SchemaObjectNestingMode{
	"single": proto.SchemaObjectNestingModeSingle,
	"list":   proto.SchemaObjectNestingModeList,
	"set":    proto.SchemaObjectNestingModeSet,
	"map":    proto.SchemaObjectNestingModeMap,
}

func protoSchemas(all map[string]schema) map[string]*proto.Schema {
	out := map[string]*proto.Schema{}
	for name, s := range all {
		out[name] = s.proto()
	}
	return out
}

func (s schema) proto() *proto.Schema {
	return &proto.Schema{Version: s.Version, Block: s.Block.proto()}
}

func (b block) proto() *proto.SchemaBlock {
	out := &proto.SchemaBlock{Attributes: protoAttributes(b.Attributes), Deprecated: b.Deprecated}
	for name, nested := range b.Blocks {
		out.BlockTypes = append(out.BlockTypes, &proto.SchemaNestedBlock{
			TypeName: name,
			Block:    nested.Block.proto(),
			Nesting:  blockNesting[nested.Nesting],
			MinItems: nested.MinItems,
			MaxItems: nested.MaxItems,
		})
	}
	return out
}

func protoAttributes(all map[string]attribute) (out []*proto.SchemaAttribute) {
	for name, a := range all {
		converted := &proto.SchemaAttribute{
			Name:       name,
			Type:       a.Type.Type,
			Required:   a.Required,
			Optional:   a.Optional,
			Computed:   a.Computed,
			Sensitive:  a.Sensitive,
			Deprecated: a.Deprecated,
		}
		if a.Nested != nil {
			converted.NestedType = &proto.SchemaObject{
				Attributes: protoAttributes(a.Nested.Attributes),
				Nesting:    objectNesting[a.Nested.Nesting],
			}
		}
		out = append(out, converted)
	}
	return out
}
