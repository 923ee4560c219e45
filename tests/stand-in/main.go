// Command stand-in is a Terraform provider that serves another provider's schema.
// It calls no API, and invents whatever an API would have answered.
//
// Installed as terraform-provider-NAME_vVERSION, it serves the table NAME.json in the folder
// $STAND_IN_TABLES, which is src/providers.
//
// $STAND_IN_VALUES replaces invented values: {"TYPE": {"ATTRIBUTE": VALUE}}, where TYPE is a
// resource type, or "data." and a data source type.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "stand-in provider:", err)
		os.Exit(1)
	}
}

func serve() error {
	installedAs := strings.TrimPrefix(filepath.Base(os.Args[0]), "terraform-provider-")
	name, _, _ := strings.Cut(installedAs, "_v")
	p := &provider{}
	path := filepath.Join(os.Getenv("STAND_IN_TABLES"), name+".json")
	// Reported as a diagnostic, because the engines bury what a dying plugin prints.
	if p.schemas, p.broken = loadSchemas(path); p.broken != nil {
		p.broken = fmt.Errorf("set STAND_IN_TABLES (see docs/testing.md): %w", p.broken)
	}
	if text := os.Getenv("STAND_IN_VALUES"); text != "" {
		if err := json.Unmarshal([]byte(text), &p.given); err != nil {
			p.broken = fmt.Errorf("STAND_IN_VALUES: %w", err)
		}
	}
	return tf6server.Serve("localhost/stand-in/"+name, func() tfprotov6.ProviderServer { return p })
}
