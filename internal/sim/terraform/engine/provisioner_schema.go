package engine

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// ProvisionerSchema is nil for a type that Terraform does not have.
func ProvisionerSchema(typeName string) *provider.Block { return provisionerSchemas[typeName] }

// ConnectionSchema describes a connection block.
func ConnectionSchema() *provider.Block { return connectionSchema }

var provisionerSchemas = map[string]*provider.Block{
	"local-exec": {Attributes: map[string]*provider.Attribute{
		"command":     {Type: cty.String, Required: true},
		"interpreter": {Type: cty.List(cty.String), Optional: true},
		"working_dir": {Type: cty.String, Optional: true},
		"environment": {Type: cty.Map(cty.String), Optional: true},
		"quiet":       {Type: cty.Bool, Optional: true},
	}},
	"remote-exec": {Attributes: map[string]*provider.Attribute{
		"inline":  {Type: cty.List(cty.String), Optional: true},
		"scripts": {Type: cty.List(cty.String), Optional: true},
		"script":  {Type: cty.String, Optional: true},
	}},
	"file": {Attributes: map[string]*provider.Attribute{
		"destination": {Type: cty.String, Required: true},
		"source":      {Type: cty.String, Optional: true},
		"content":     {Type: cty.String, Optional: true},
	}},
}

var connectionSchema = &provider.Block{Attributes: map[string]*provider.Attribute{
	"host":                {Type: cty.String, Required: true},
	"type":                {Type: cty.String, Optional: true},
	"user":                {Type: cty.String, Optional: true},
	"password":            {Type: cty.String, Optional: true},
	"timeout":             {Type: cty.String, Optional: true},
	"script_path":         {Type: cty.String, Optional: true},
	"target_platform":     {Type: cty.String, Optional: true},
	"private_key":         {Type: cty.String, Optional: true},
	"certificate":         {Type: cty.String, Optional: true},
	"host_key":            {Type: cty.String, Optional: true},
	"agent_identity":      {Type: cty.String, Optional: true},
	"proxy_scheme":        {Type: cty.String, Optional: true},
	"proxy_host":          {Type: cty.String, Optional: true},
	"proxy_user_name":     {Type: cty.String, Optional: true},
	"proxy_user_password": {Type: cty.String, Optional: true},
	"bastion_host":        {Type: cty.String, Optional: true},
	"bastion_host_key":    {Type: cty.String, Optional: true},
	"bastion_user":        {Type: cty.String, Optional: true},
	"bastion_password":    {Type: cty.String, Optional: true},
	"bastion_private_key": {Type: cty.String, Optional: true},
	"bastion_certificate": {Type: cty.String, Optional: true},
	"cacert":              {Type: cty.String, Optional: true},
	"port":                {Type: cty.Number, Optional: true},
	"proxy_port":          {Type: cty.Number, Optional: true},
	"bastion_port":        {Type: cty.Number, Optional: true},
	"agent":               {Type: cty.Bool, Optional: true},
	"https":               {Type: cty.Bool, Optional: true},
	"insecure":            {Type: cty.Bool, Optional: true},
	"use_ntlm":            {Type: cty.Bool, Optional: true},
}}
