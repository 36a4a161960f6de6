// Package outline describes the structure of a learner's files without running them: blocks,
// arguments, references and comments. It needs no schema, and skips what does not parse.
package outline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// Outline is every configuration and test file, in whichever folder.
type Outline struct {
	// Blocks are the top-level blocks by file and line. Each local value counts as one.
	Blocks []*Block

	files     map[string]string
	byAddress map[string]*Block
}

// Block is a block, at any depth.
type Block struct {
	Type   string   `json:"type"`
	Labels []string `json:"labels"`
	// Address is how Terraform refers to it, after its folder if that is not the top one:
	// var.size, modules/web/aws_instance.app. A nested block has that of the top-level one.
	Address   string               `json:"address"`
	Dir       string               `json:"dir"`
	File      string               `json:"file"`
	Line      int                  `json:"line"`
	Arguments map[string]*Argument `json:"arguments"`
	Blocks    []*Block             `json:"blocks"`
	// References, Reaches and Functions gather those of every argument within.
	References func() []string `json:"references"`
	Reaches    func() []string `json:"reaches"`
	Functions  func() []string `json:"functions"`
	// Comments are those inside the block and directly above it, without their markers.
	Comments func() []string `json:"comments"`
}

// New reads files, which are by their slash-separated path.
func New(files map[string]string) *Outline {
	outline := &Outline{files: files, byAddress: map[string]*Block{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if config.IsConfigFile(path.Base(name)) || strings.HasSuffix(name, ".tftest.hcl") {
			outline.addFile(name)
		}
	}
	for _, block := range slices.Backward(outline.Blocks) {
		outline.byAddress[block.Address] = block
	}
	return outline
}

// jsonSchema tells blocks from objects at the top of a .tf.json file.
var jsonSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "locals"},
	{Type: "terraform"},
	{Type: "moved"},
	{Type: "removed"},
	{Type: "import"},
}}

func (o *Outline) addFile(name string) {
	file, diagnostics := config.Parse(name, []byte(o.files[name]))
	if diagnostics.HasErrors() {
		return
	}
	_, blocks := config.Contents(file.Body)
	if strings.HasSuffix(name, ".json") {
		content, _, _ := file.Body.PartialContent(jsonSchema)
		blocks = content.Blocks
	}
	for _, source := range blocks {
		if source.Type != "locals" {
			o.Blocks = append(o.Blocks, o.read(source, path.Join(path.Dir(name), address(source))))
			continue
		}
		locals, _ := config.Contents(source.Body)
		for _, local := range locals {
			block := o.newBlock("local", []string{local.Name}, path.Join(path.Dir(name), "local."+local.Name), local.Range)
			block.Arguments["value"] = o.newArgument(local)
			o.Blocks = append(o.Blocks, block)
		}
	}
}

func address(block *hcl.Block) string {
	switch block.Type {
	case "resource":
		return strings.Join(block.Labels, ".")
	case "variable":
		return "var." + strings.Join(block.Labels, ".")
	}
	return strings.Join(append([]string{block.Type}, block.Labels...), ".")
}

func (o *Outline) read(source *hcl.Block, address string) *Block {
	extent := source.DefRange
	if body, native := source.Body.(*hclsyntax.Body); native {
		extent = hcl.RangeOver(extent, body.SrcRange)
	}
	block := o.newBlock(source.Type, source.Labels, address, extent)
	arguments, nested := config.Contents(source.Body)
	for _, argument := range arguments {
		block.Arguments[argument.Name] = o.newArgument(argument)
	}
	for _, child := range nested {
		block.Blocks = append(block.Blocks, o.read(child, address))
	}
	return block
}

func (o *Outline) newBlock(kind string, labels []string, address string, extent hcl.Range) *Block {
	block := &Block{
		Type:      kind,
		Labels:    labels,
		Address:   address,
		Arguments: map[string]*Argument{},
		Dir:       path.Dir(extent.Filename),
		File:      extent.Filename,
		Line:      extent.Start.Line,
	}
	block.References = func() []string { return block.gather(func(a *Argument) []string { return a.References() }) }
	block.Functions = func() []string { return block.gather(func(a *Argument) []string { return a.Functions() }) }
	block.Reaches = func() []string { return o.follow(block.Dir, block.References()) }
	block.Comments = func() []string { return comments(o.files[block.File], extent) }
	return block
}

func (b *Block) gather(part func(*Argument) []string) []string {
	var all []string
	for _, argument := range b.Arguments {
		all = append(all, part(argument)...)
	}
	for _, child := range b.Blocks {
		all = append(all, child.gather(part)...)
	}
	return sortedSet(all)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// follow adds to references whatever the blocks that they name refer to, and so on.
func (o *Outline) follow(dir string, references []string) []string {
	seen := map[string]bool{}
	for next := 0; next < len(references); next++ {
		if block := o.byAddress[path.Join(dir, references[next])]; block != nil && !seen[block.Address] {
			seen[block.Address] = true
			references = append(references, block.References()...)
		}
	}
	return sortedSet(references)
}

// Label returns the label at index, or "".
func (b *Block) Label(index int) string {
	if index < len(b.Labels) {
		return b.Labels[index]
	}
	return ""
}

// Nested lists the blocks of a type directly inside b.
func (b *Block) Nested(kind string) []*Block {
	return slices.DeleteFunc(slices.Clone(b.Blocks), func(child *Block) bool { return child.Type != kind })
}

// Provisioner is a provisioner block in brief.
type Provisioner struct {
	*Block
	// Kind is "local-exec", "remote-exec" or "file".
	Kind      string `json:"kind"`
	When      string `json:"when"`
	OnFailure string `json:"on_failure"`
}

// Provisioners lists every provisioner, those of removed blocks too.
func (o *Outline) Provisioners() []Provisioner {
	var all []Provisioner
	for _, parent := range o.Blocks {
		for _, block := range parent.Nested("provisioner") {
			found := Provisioner{Block: block, Kind: block.Label(0), When: "create", OnFailure: "fail"}
			if block.Arguments["when"].Is("destroy") {
				found.When = "destroy"
			}
			if block.Arguments["on_failure"].Is("continue") {
				found.OnFailure = "continue"
			}
			all = append(all, found)
		}
	}
	return all
}

// ByAddress holds the first block at each address.
func (o *Outline) ByAddress() map[string]*Block { return o.byAddress }

func comments(source string, extent hcl.Range) []string {
	tokens, _ := hclsyntax.LexConfig([]byte(source), extent.Filename, hcl.InitialPos)
	var found []string
	for _, token := range tokens {
		switch {
		case token.Range.Start.Line > extent.End.Line:
			return found
		case token.Type == hclsyntax.TokenComment:
			found = append(found, strings.Trim(string(token.Bytes), "#/* \t\n"))
		case token.Range.Start.Byte < extent.Start.Byte && token.Type != hclsyntax.TokenNewline:
			found = nil
		}
	}
	return found
}
