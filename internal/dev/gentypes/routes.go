package main

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/tfdojo/tfdojo/web/api"
)

var pathParameter = regexp.MustCompile(`[:{](\w+)`)

// declareRoutes writes the interface by which the client's request function knows what each route takes and gives.
func (g *generator) declareRoutes(endpoints []api.Endpoint) {
	routes := g.module("routes")
	var text strings.Builder
	text.WriteString("export interface Routes {\n")
	for _, endpoint := range endpoints {
		fmt.Fprintf(&text, "  %q: {\n", endpoint.Method+" "+endpoint.Path)
		fmt.Fprintf(&text, "    takes: %s;\n", g.takes(routes, endpoint))
		fmt.Fprintf(&text, "    reply: %s;\n", g.reply(routes, endpoint.Reply))
		text.WriteString("  };\n")
	}
	text.WriteString("}\n")
	routes.declarations["Routes"] = text.String()
}

// takes is an object of the path's parameters and the body.
func (g *generator) takes(from *module, endpoint api.Endpoint) string {
	var members []string
	for _, match := range pathParameter.FindAllStringSubmatch(endpoint.Path, -1) {
		members = append(members, match[1]+": string | number")
	}
	switch endpoint.Body {
	case reflect.TypeFor[api.None]():
		members = append(members, "body?: undefined")
	case reflect.TypeFor[api.ProgressFile]():
		members = append(members, "body: Blob")
	default:
		// The server takes a missing field as its zero value.
		members = append(members, "body: Partial<"+g.typeOf(from, endpoint.Body)+">")
	}
	return "{ " + strings.Join(members, "; ") + " }"
}

func (g *generator) reply(from *module, reply reflect.Type) string {
	switch reply {
	case reflect.TypeFor[api.None]():
		return "undefined"
	case reflect.TypeFor[api.Download]():
		return "Blob"
	}
	return g.typeOf(from, reply)
}
