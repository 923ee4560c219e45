package main

import (
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// fields returns a copy of an object's attributes; none if it is null or unknown.
func fields(object tftypes.Value) map[string]tftypes.Value {
	var shared map[string]tftypes.Value
	_ = object.As(&shared)
	out := map[string]tftypes.Value{}
	maps.Copy(out, shared)
	return out
}

// blank is an object with no attribute set and no nested block.
func blank(s field) tftypes.Value {
	object := s.schema().ValueType().(tftypes.Object)
	out := map[string]tftypes.Value{}
	for name, t := range object.AttributeTypes {
		switch inner := s.Fields[name]; {
		case !inner.isBlock() || inner.Type == "object":
			out[name] = tftypes.NewValue(t, nil)
		case inner.Type == "map(object)":
			out[name] = tftypes.NewValue(t, map[string]tftypes.Value{})
		default:
			out[name] = tftypes.NewValue(t, []tftypes.Value{})
		}
	}
	return tftypes.NewValue(object, out)
}

// markComputed makes unknown the computed attributes that are not set. It leaves those inside
// nested blocks null, which the engines accept, and also optional nested attributes, whose
// invented content the engines would take for an argument that was removed.
func markComputed(s field, object tftypes.Value) tftypes.Value {
	out := fields(object)
	for name, a := range s.Fields {
		if a.Computed && out[name].IsNull() && (a.Syntax != "nested" || !a.Optional) {
			out[name] = tftypes.NewValue(out[name].Type(), tftypes.UnknownValue)
		}
	}
	return tftypes.NewValue(object.Type(), out)
}

// invent makes a value of type t, the same for the same seed. Lists and sets get one element,
// so that an expression such as x.y[0].z can be evaluated.
func invent(t tftypes.Type, seed string) tftypes.Value {
	switch t := t.(type) {
	case tftypes.List:
		return tftypes.NewValue(t, []tftypes.Value{invent(t.ElementType, seed)})
	case tftypes.Set:
		return tftypes.NewValue(t, []tftypes.Value{invent(t.ElementType, seed)})
	case tftypes.Map:
		return tftypes.NewValue(t, map[string]tftypes.Value{})
	case tftypes.Object:
		out := map[string]tftypes.Value{}
		for name, inner := range t.AttributeTypes {
			out[name] = invent(inner, seed+name)
		}
		return tftypes.NewValue(t, out)
	}
	switch {
	case t.Is(tftypes.String):
		sum := sha256.Sum256([]byte(seed))
		return tftypes.NewValue(t, fmt.Sprintf("%x", sum[:16]))
	case t.Is(tftypes.Number):
		return tftypes.NewValue(t, 1)
	case t.Is(tftypes.Bool):
		return tftypes.NewValue(t, false)
	}
	return tftypes.NewValue(t, nil)
}

// size counts the elements of a list or set.
func size(collection tftypes.Value) int {
	var elements []tftypes.Value
	_ = collection.As(&elements)
	return len(elements)
}
