// Package tfe is the hashicorp/tfe provider, for the part of HCP Terraform that the lab has.
// Its schemas are written by hand, after those of version 0.71.
package tfe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// client is a configured provider.
type client struct {
	*hcp.Service
	host, organization string
	readOnly           bool
	// runIn is the workspace whose run lends its token, if one does.
	runIn string
}

type (
	kind = model.Type[client]
	op   = model.Op[client]
)

var models = sync.OnceValue(func() model.Provider[client] {
	return model.Provider[client]{Source: written(), Partial: true, Resources: resources(), Data: dataSources()}
})

// Register adds the provider, acting on service, to a registry.
func Register(registry provider.Registry, service *hcp.Service) {
	bound := models()
	bound.Connect = func(env provider.Env, config attrs.Map) (client, error) { return connect(service, env, config) }
	registry["registry.terraform.io/hashicorp/tfe"] = provider.Release{Provider: &bound, Versions: []string{"0.58.1", "0.62.0", "0.68.2", "0.70.0"}}
}

func connect(service *hcp.Service, env provider.Env, config attrs.Map) (client, error) {
	c := client{
		Service:      service,
		host:         cmp.Or(config.String("hostname"), env.Vars["TFE_HOSTNAME"], hcp.DefaultHost),
		organization: cmp.Or(config.String("organization"), env.Vars["TFE_ORGANIZATION"]),
	}
	settings, _ := install.LoadSettings(env.Files, env.Dir, env.Vars) // Terraform itself reports the faults.
	secret := cmp.Or(config.String("token"), env.Vars["TFE_TOKEN"], settings.Token(c.host))
	token, known := service.Authenticate(secret)
	c.readOnly = token.PlanOnly
	switch {
	case secret == "" && env.Vars["TFC_RUN_ID"] != "":
		c.readOnly = true
		c.runIn = env.Vars["TFC_WORKSPACE_NAME"] // A remote run has a token of its own, which only reads.
	case secret == "":
		return c, model.Faultf("", "required token could not be found",
			"Give the provider a token for %s: its token argument, TFE_TOKEN, or the CLI's credentials (`hcp login` stores some).", c.host)
	case !known:
		return c, model.Faultf("", "unauthorized", "%s does not accept this token.", c.host)
	}
	return c, nil
}

const callTime = time.Second

// stored makes a resource that the service keeps as it is written. check, which may be nil, refuses
// or completes the values before they are stored.
func stored(prefix string, rules model.Rules, check func(*op) error) *kind {
	write := func(o *op) error {
		if err := begin(o); err != nil {
			return err
		}
		if o.Prior == nil {
			o.Values["id"] = o.Client.NewID(prefix)
		}
		if err := checkNames(o); err != nil {
			return err
		}
		if check != nil {
			if err := check(o); err != nil {
				return err
			}
		}
		o.Settle()
		o.Client.Put(o.Type, o.Values)
		return nil
	}
	return &kind{
		Rules: rules, Plan: planOrganization, Create: write, Update: write,
		Read: func(o *op) error {
			o.Values = maps.Clone(o.Client.Get(o.Type, o.Prior.String("id")))
			return nil
		},
		Delete: func(o *op) error {
			err := begin(o)
			if err == nil {
				o.Client.Remove(o.Prior.String("id"))
			}
			return err
		},
		Import: func(o *op, id string) error {
			parts := strings.Split(id, "/")
			o.Values = maps.Clone(o.Client.Get(o.Type, parts[len(parts)-1]))
			if o.Values == nil && len(parts) == 2 {
				o.Values = maps.Clone(o.Client.Named(o.Type, parts[0], parts[1]))
			}
			return nil
		},
	}
}

func begin(o *op) error {
	o.Sim.Sleep(callTime)
	if o.Client.readOnly {
		return errors.New("resource not found: the token may not change settings")
	}
	return nil
}

func planOrganization(o *op) error {
	if o.Schema.Attributes["organization"] == nil || o.Config.Has("organization") {
		return nil
	}
	if o.Client.organization == "" {
		return model.Faultf("", "no organization was specified on the resource or provider", "Set organization on this block or on the provider.")
	}
	o.Values["organization"] = o.Client.organization
	return nil
}

// checkNames refuses a name that is taken, and a reference to what does not exist.
func checkNames(o *op) error {
	if name := o.Values.String("name"); name != "" {
		if other := o.Client.Named(o.Type, o.Values.String("organization"), name); other != nil && other.String("id") != o.Values.String("id") {
			return errors.New("invalid attribute: Name has already been taken")
		}
	}
	for _, reference := range [][2]string{
		{"workspace_id", hcp.WorkspaceType}, {"sourceable_id", hcp.WorkspaceType},
		{"task_id", "tfe_organization_run_task"}, {"variable_set_id", "tfe_variable_set"},
	} {
		if id := o.Config.String(reference[0]); o.Config.Has(reference[0]) && o.Client.Get(reference[1], id) == nil {
			return fmt.Errorf("resource not found: %s is %q, which is not the id of a %s", reference[0], id, reference[1])
		}
	}
	return nil
}
