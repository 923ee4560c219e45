// Command openstack prints what the OpenStack provider declares and a schema dump leaves out: what
// replaces a resource, defaults, choices, and which arguments go together. ../rebuild.py reads it.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"
)

// behaviour is one row of the output. Each argument is named by its path, such as network.uuid.
type behaviour struct {
	Replaces     []string            `json:"replaces,omitempty"`
	InPlace      []string            `json:"planned_in_place,omitempty"`
	ReadOnly     []string            `json:"read_only,omitempty"`
	Whole        []string            `json:"whole,omitempty"`
	AnyCase      []string            `json:"any_case,omitempty"`
	Default      map[string]string   `json:"default"`
	Choices      map[string][]string `json:"choices"`
	Conflicts    map[string][]string `json:"conflicts"`
	ExactlyOneOf map[string][]string `json:"exactly_one_of"`
	AtLeastOneOf map[string][]string `json:"at_least_one_of"`
	RequiredWith map[string][]string `json:"required_with"`
}

func main() {
	provider := openstack.Provider()
	rows := map[string]*behaviour{}
	for name, resource := range provider.ResourcesMap {
		rows[name] = describe(resource)
	}
	for name, dataSource := range provider.DataSourcesMap {
		row := describe(dataSource)
		// A data source is only read, whatever its flags say.
		row.Replaces, row.InPlace = nil, nil
		rows["data."+name] = row
	}
	if err := json.NewEncoder(os.Stdout).Encode(rows); err != nil {
		log.Fatal(err)
	}
}

func describe(resource *schema.Resource) *behaviour {
	row := &behaviour{
		Default:      map[string]string{},
		Choices:      map[string][]string{},
		Conflicts:    map[string][]string{},
		ExactlyOneOf: map[string][]string{},
		AtLeastOneOf: map[string][]string{},
		RequiredWith: map[string][]string{},
	}
	// The SDK adds an `id` that a dump shows as optional, and then refuses a value for it.
	if resource.SchemaMap()["id"] == nil {
		row.ReadOnly = []string{"id"}
	}
	row.addAll("", resource)
	return row
}

func (row *behaviour) addAll(prefix string, block *schema.Resource) {
	arguments := block.SchemaMap()
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if argument := arguments[name]; argument.Required || argument.Optional {
			row.add(prefix+name, argument)
		}
	}
}

func (row *behaviour) add(path string, argument *schema.Schema) {
	if argument.ForceNew {
		row.Replaces = append(row.Replaces, path)
	} else {
		row.InPlace = append(row.InPlace, path)
	}
	// A default in the home folder is another one for each user.
	home, _ := os.UserHomeDir()
	if argument.Default != nil && !strings.HasPrefix(fmt.Sprint(argument.Default), home+"/") {
		row.Default[path] = fmt.Sprint(argument.Default)
	}
	row.Conflicts[path] = argument.ConflictsWith
	row.ExactlyOneOf[path] = argument.ExactlyOneOf
	row.AtLeastOneOf[path] = argument.AtLeastOneOf
	row.RequiredWith[path] = argument.RequiredWith

	switch element := argument.Elem.(type) {
	case *schema.Resource:
		row.addAll(path+".", element)
	case *schema.Schema:
		row.addValue(path, element)
	default:
		row.addValue(path, argument)
	}
}

func (row *behaviour) addValue(path string, value *schema.Schema) {
	switch value.Type {
	case schema.TypeInt:
		row.Whole = append(row.Whole, path)
		row.Choices[path] = choices(value, -987654321, number)
	case schema.TypeString:
		// With a colon, since the check of one date filter crashes without it.
		row.Choices[path] = choices(value, "no:choice", quoted)
		if takesAnyCase(value, row.Choices[path]) {
			row.AnyCase = append(row.AnyCase, path)
		}
	}
}

var (
	listed = regexp.MustCompile(`to be one of \[(.*)\], got`)
	quoted = regexp.MustCompile(`"([^"]*)"`)
	number = regexp.MustCompile(`(-?\d+)`)
)

// The choices are hidden in a function, which lists them when it is given a wrong value.
func choices(value *schema.Schema, wrong any, choice *regexp.Regexp) (found []string) {
	for _, problem := range problems(value, wrong) {
		if list := listed.FindStringSubmatch(problem.Error()); list != nil {
			for _, match := range choice.FindAllStringSubmatch(list[1], -1) {
				found = append(found, match[1])
			}
		}
	}
	return found
}

func takesAnyCase(value *schema.Schema, choices []string) bool {
	for _, choice := range choices {
		for _, other := range []string{strings.ToUpper(choice), strings.ToLower(choice)} {
			if !slices.Contains(choices, other) {
				return len(problems(value, other)) == 0
			}
		}
	}
	return false
}

func problems(value *schema.Schema, given any) []error {
	if value.ValidateFunc == nil {
		return nil
	}
	_, found := value.ValidateFunc(given, "value")
	return found
}
