package main

import (
	"context"
	"encoding/json"
	"fmt"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A schema does not say what forces replacement. These are the order arguments of ovh/ovh 2.19.0,
// which it never reads back: the reason an imported service plans its own replacement.
var forcesReplacement = map[string][]string{
	"ovh_vrack":         {"ovh_subsidiary", "payment_mean", "plan", "plan_option"},
	"ovh_cloud_project": {"ovh_subsidiary", "payment_mean", "plan", "plan_option"},
}

// The attribute that repeats the ID, as other resources refer to it.
var repeatsID = map[string]string{"ovh_vrack": "service_name", "ovh_cloud_project": "project_id"}

type provider struct {
	// Nil: the calls left out concern features that the served schema does not offer.
	proto.ProviderServer

	schemas schemas
	given   map[string]map[string]json.RawMessage
	broken  error
}

func (p *provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	response := &proto.GetProviderSchemaResponse{
		Provider:          p.schemas.Provider.schema(),
		ResourceSchemas:   protoSchemas(p.schemas.Resources),
		DataSourceSchemas: protoSchemas(p.schemas.DataSources),
	}
	if p.broken != nil {
		response.Diagnostics = []*proto.Diagnostic{{
			Severity: proto.DiagnosticSeverityError,
			Summary:  "stand-in provider: " + p.broken.Error(),
		}}
	}
	return response, nil
}

func (*provider) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (*provider) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{}, nil
}

func (*provider) ValidateProviderConfig(_ context.Context, r *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{PreparedConfig: r.Config}, nil
}

func (*provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	return &proto.ConfigureProviderResponse{}, nil
}

func (*provider) StopProvider(context.Context, *proto.StopProviderRequest) (*proto.StopProviderResponse, error) {
	return &proto.StopProviderResponse{}, nil
}

func (*provider) ValidateResourceConfig(context.Context, *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	return &proto.ValidateResourceConfigResponse{}, nil
}

func (*provider) ValidateDataResourceConfig(context.Context, *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

func (p *provider) UpgradeResourceState(_ context.Context, r *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	state, err := r.RawState.Unmarshal(p.schemas.Resources[r.TypeName].schema().ValueType())
	if err != nil {
		return nil, err
	}
	encoded, err := encode(state)
	return &proto.UpgradeResourceStateResponse{UpgradedState: encoded}, err
}

func (*provider) ReadResource(_ context.Context, r *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: r.CurrentState}, nil
}

func (p *provider) PlanResourceChange(_ context.Context, r *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	s := p.schemas.Resources[r.TypeName]
	prior, err := decode(s, r.PriorState)
	if err != nil {
		return nil, err
	}
	planned, err := decode(s, r.ProposedNewState)
	if err != nil {
		return nil, err
	}
	response := &proto.PlanResourceChangeResponse{}
	switch {
	case planned.IsNull():
	case prior.IsNull():
		planned = markComputed(s, planned)
	default:
		before, after := fields(prior), fields(planned)
		for _, name := range forcesReplacement[r.TypeName] {
			changed := !before[name].Equal(after[name])
			if s.Fields[name].isBlock() {
				// Adding or removing a block replaces; an edit inside one does not.
				changed = size(before[name]) != size(after[name])
			}
			if changed {
				path := tftypes.NewAttributePath().WithAttributeName(name)
				response.RequiresReplace = append(response.RequiresReplace, path)
			}
		}
	}
	response.PlannedState, err = encode(planned)
	return response, err
}

func (p *provider) ApplyResourceChange(_ context.Context, r *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	planned, err := decode(p.schemas.Resources[r.TypeName], r.PlannedState)
	if err != nil || planned.IsNull() {
		return &proto.ApplyResourceChangeResponse{NewState: r.PlannedState}, err
	}
	state, err := p.resolve(r.TypeName, planned)
	return &proto.ApplyResourceChangeResponse{NewState: state}, err
}

// Any ID can be imported. Arguments come back unset unless STAND_IN_VALUES gives them.
func (p *provider) ImportResourceState(_ context.Context, r *proto.ImportResourceStateRequest) (*proto.ImportResourceStateResponse, error) {
	s := p.schemas.Resources[r.TypeName]
	object := blank(s)
	values := fields(object)
	for name, value := range values {
		a := s.Fields[name]
		_, given := p.given[r.TypeName][name]
		if name == "id" || name == repeatsID[r.TypeName] {
			values[name] = tftypes.NewValue(tftypes.String, r.ID)
		} else if given || a.Computed && !a.Optional {
			values[name] = tftypes.NewValue(value.Type(), tftypes.UnknownValue)
		}
	}
	state, err := p.resolve(r.TypeName, tftypes.NewValue(object.Type(), values))
	imported := []*proto.ImportedResource{{TypeName: r.TypeName, State: state}}
	return &proto.ImportResourceStateResponse{ImportedResources: imported}, err
}

func (p *provider) ReadDataSource(_ context.Context, r *proto.ReadDataSourceRequest) (*proto.ReadDataSourceResponse, error) {
	s := p.schemas.DataSources[r.TypeName]
	config, err := decode(s, r.Config)
	if err != nil {
		return nil, err
	}
	state, err := p.resolve("data."+r.TypeName, markComputed(s, config))
	return &proto.ReadDataSourceResponse{State: state}, err
}

// resolve replaces an object's unknown attributes with given or invented values.
func (p *provider) resolve(typeName string, object tftypes.Value) (*proto.DynamicValue, error) {
	values := fields(object)
	seed := typeName + object.String()
	for name, value := range values {
		if value.IsKnown() {
			continue
		}
		values[name] = invent(value.Type(), seed+name)
		if text, ok := p.given[typeName][name]; ok {
			given, err := proto.DynamicValue{JSON: text}.Unmarshal(value.Type())
			if err != nil {
				return nil, fmt.Errorf("STAND_IN_VALUES: %s.%s: %w", typeName, name, err)
			}
			values[name] = given
		}
	}
	return encode(tftypes.NewValue(object.Type(), values))
}

func decode(s field, encoded *proto.DynamicValue) (tftypes.Value, error) {
	return encoded.Unmarshal(s.schema().ValueType())
}

func encode(value tftypes.Value) (*proto.DynamicValue, error) {
	encoded, err := proto.NewDynamicValue(value.Type(), value)
	return &encoded, err
}
