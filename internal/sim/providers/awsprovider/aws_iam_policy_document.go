package awsprovider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMPolicyDocument = awsType{
	name: "aws_iam_policy_document",
	dataSources: dataSources{
		"aws_iam_policy_document": {
			Rules: model.Rules{
				Defaults: values{"version": "2012-10-17", "statement.effect": "Allow"},
				Checks: checks{
					"statement.effect": model.OneOf("Allow", "Deny"),
					"version":          model.OneOf("2008-10-17", "2012-10-17"),
				},
			},
			read: readPolicyDocument,
		},
	},
}

// policyDocument and policyStatement have their fields in the order in which the provider prints them.
type policyDocument struct {
	Version   string            `json:",omitempty"`
	ID        string            `json:"Id,omitempty"`
	Statement []policyStatement `json:",omitempty"`
}

type policyStatement struct {
	Sid          string                    `json:",omitempty"`
	Effect       string                    `json:",omitempty"`
	Action       any                       `json:",omitempty"`
	NotAction    any                       `json:",omitempty"`
	Resource     any                       `json:",omitempty"`
	NotResource  any                       `json:",omitempty"`
	Principal    any                       `json:",omitempty"`
	NotPrincipal any                       `json:",omitempty"`
	Condition    map[string]map[string]any `json:",omitempty"`
}

func readPolicyDocument(o *op) error {
	var merged policyDocument
	if err := merged.mergeTexts(o.Values.Strings("source_policy_documents")); err != nil {
		return err
	}
	own := policyDocument{Version: o.Values.String("version"), ID: o.Values.String("policy_id")}
	for _, block := range o.Values.Blocks("statement") {
		statement := statementOf(block)
		if own.index(statement.Sid) >= 0 {
			return fmt.Errorf("duplicate Sid (%s). Remove the Sid or ensure the Sid is unique", statement.Sid)
		}
		own.Statement = append(own.Statement, statement)
	}
	merged.merge(own)
	if err := merged.mergeTexts(o.Values.Strings("override_policy_documents")); err != nil {
		return err
	}
	text, err := json.MarshalIndent(merged, "", "  ")
	minified, _ := json.Marshal(merged)
	o.Values.Merge(values{
		"json":          string(text),
		"minified_json": string(minified),
		"id":            strconv.Itoa(int(crc32.ChecksumIEEE(text))),
	})
	return err
}

func (d *policyDocument) index(sid string) int {
	return slices.IndexFunc(d.Statement, func(s policyStatement) bool { return sid != "" && s.Sid == sid })
}

// merge adds another document's statements. One with the Sid of an earlier statement takes its place.
func (d *policyDocument) merge(other policyDocument) {
	d.Version = max(d.Version, other.Version)
	d.ID = cmp.Or(other.ID, d.ID)
	for _, statement := range other.Statement {
		if at := d.index(statement.Sid); at >= 0 {
			d.Statement[at] = statement
		} else {
			d.Statement = append(d.Statement, statement)
		}
	}
}

func (d *policyDocument) mergeTexts(texts []string) error {
	for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
		var other policyDocument
		if err := json.Unmarshal([]byte(text), &other); err != nil {
			return fmt.Errorf("a document to merge is not a policy with a list of statements: %w", err)
		}
		d.merge(other)
	}
	return nil
}

func statementOf(block values) policyStatement {
	statement := policyStatement{
		Sid:          block.String("sid"),
		Effect:       block.String("effect"),
		Action:       descending(block.Strings("actions")),
		NotAction:    descending(block.Strings("not_actions")),
		Resource:     descending(block.Strings("resources")),
		NotResource:  descending(block.Strings("not_resources")),
		Principal:    principals(block.Blocks("principals")),
		NotPrincipal: principals(block.Blocks("not_principals")),
		Condition:    map[string]map[string]any{},
	}
	collected := map[[2]string][]string{}
	for _, condition := range block.Blocks("condition") {
		test := condition.String("test")
		variable := condition.String("variable")
		key := [2]string{test, variable}
		collected[key] = append(collected[key], condition.Strings("values")...)
		if statement.Condition[test] == nil {
			statement.Condition[test] = map[string]any{}
		}
		statement.Condition[test][variable] = policyValue(collected[key])
	}
	return statement
}

func principals(blocks []values) any {
	byType := map[string][]string{}
	for _, block := range blocks {
		byType[block.String("type")] = append(byType[block.String("type")], block.Strings("identifiers")...)
	}
	switch {
	case len(blocks) == 0:
		return nil
	case len(blocks) == 1 && slices.Equal(byType["*"], []string{"*"}):
		return "*"
	}
	printed := map[string]any{}
	for kind, identifiers := range byType {
		printed[kind] = descending(identifiers)
	}
	return printed
}

func descending(texts []string) any {
	slices.Sort(texts)
	slices.Reverse(texts)
	return policyValue(texts)
}

// policyValue writes one value bare and several as a list. &{…} stands for a policy variable.
func policyValue(texts []string) any {
	written := make([]string, len(texts))
	for i, text := range texts {
		written[i] = strings.ReplaceAll(text, "&{", "${")
	}
	switch len(written) {
	case 0:
		return nil
	case 1:
		return written[0]
	}
	return written
}
