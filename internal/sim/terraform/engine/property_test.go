package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

const seeds = 25

const childModule = `
variable "in" {}
resource "terraform_data" "first" { triggers_replace = var.in }
resource "terraform_data" "second" { input = terraform_data.first.id }
output "id" { value = terraform_data.second.output }
`

// generator writes random configurations in which a block may refer to any that comes before it.
type generator struct {
	*rand.Rand
	blocks []string
	// values are expressions for strings that the blocks so far offer, and resources are their addresses.
	values, resources []string
	// triggers are the resources that have an instance, which replace_triggered_by needs.
	triggers []string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(line string) string { return g.pick(line, "", "", "") }

func (g *generator) value() string {
	value := g.pick(g.values...)
	return g.pick(value, value, `"${`+value+`}-`+g.pick("a", "b")+`"`, "upper("+value+")")
}

// repeat gives a block's count or for_each, and an expression for the ids of its instances.
func (g *generator) repeat(address string) (argument, ids string) {
	switch g.IntN(4) {
	case 0:
		return fmt.Sprintf("count = %d", g.IntN(3)), `join(",", ` + address + `[*].id)`
	case 1:
		keys := g.pick(`"a"`, `"a", "b"`, `"b", "c"`)
		return "for_each = toset([" + keys + "])", `join(",", values(` + address + `)[*].id)`
	}
	return "", address + ".id"
}

func (g *generator) resource(name string, createFirst bool) {
	address := "terraform_data." + name
	repetition, ids := g.repeat(address)
	input := g.pick(g.value(), "{ k = ["+g.value()+"] }", "sensitive("+g.value()+")")
	lines := []string{repetition, "input = " + input, g.sometimes("triggers_replace = " + g.value())}
	lifecycle := []string{fmt.Sprint("create_before_destroy = ", createFirst), g.sometimes("ignore_changes = [input]")}
	if len(g.resources) > 0 {
		lines = append(lines, g.sometimes("depends_on = ["+g.pick(g.resources...)+"]"))
	}
	if len(g.triggers) > 0 {
		lifecycle = append(lifecycle, g.sometimes("replace_triggered_by = ["+g.pick(g.triggers...)+"]"))
	}
	if repetition != "count = 0" {
		g.triggers = append(g.triggers, address)
	}
	lines = append(lines, "lifecycle {\n"+strings.Join(lifecycle, "\n")+"\n}")
	lines = append(lines, g.sometimes(sleeps(g.pick("1s", "15s"))))
	g.blocks = append(g.blocks, resource(name, lines...))
	g.values = append(g.values, ids)
	g.resources = append(g.resources, address)
}

// revisions writes three versions of one configuration. A name keeps its place in the order, and the
// first few always have create_before_destroy, because Terraform refuses some changes to those as cycles.
func revisions(seed uint64) [][]string {
	random := rand.New(rand.NewPCG(seed, 0))
	createFirst := random.IntN(6)
	var all [][]string
	for range 3 {
		g := &generator{Rand: random, values: []string{`"x"`, `"y"`}}
		for i := range 9 {
			switch name := fmt.Sprint("n", i); {
			case g.IntN(6) == 0:
			case i == 3:
				g.blocks = append(g.blocks, "locals {\n"+name+" = "+g.value()+"\n}")
				g.values = append(g.values, "local."+name)
			case i == 6:
				repetition, ids := g.repeat("module." + name)
				call := fmt.Sprintf("module %q {\nsource = \"./child\"\n%s\nin = %s\n}", name, repetition, g.value())
				g.blocks = append(g.blocks, call)
				g.values = append(g.values, ids)
			default:
				g.resource(name, i < createFirst)
			}
		}
		all = append(all, append(g.blocks, "output \"o\" {\nvalue = "+g.value()+"\n}"))
	}
	return all
}

func inOneFile(blocks []string) map[string]string {
	files := mainFile(blocks...)
	files["child/main.tf"] = childModule
	return files
}

func forEachSeed(t *testing.T, property func(t *testing.T, seed uint64)) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { property(t, seed) })
	}
}

func TestSecondPlanIsEmpty(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		w := newWorld(t)
		for _, blocks := range revisions(seed) {
			w.converge(inOneFile(blocks), engine.PlanOptions{})
			if _, plan := w.plan(inOneFile(blocks), engine.PlanOptions{}); plan.HasChanges() {
				t.Fatalf("a second plan has %+v for\n%s", plan.Counts(), strings.Join(blocks, "\n"))
			}
		}
	})
}

func TestDestroyLeavesNothing(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		w := newWorld(t)
		all := revisions(seed)
		w.converge(inOneFile(all[0]), engine.PlanOptions{})
		w.converge(inOneFile(all[1]), engine.PlanOptions{})
		// The files have moved on since the last apply.
		w.converge(inOneFile(all[2]), engine.PlanOptions{Mode: engine.Destroy})
		if !w.current().Empty() {
			t.Fatalf("left in the state:\n%s", w.state)
		}
		alive := 0
		for _, event := range w.sim.Events() {
			switch event.Kind {
			case "create":
				alive++
			case "delete":
				alive--
			}
		}
		if alive != 0 {
			t.Fatalf("%d objects were created and never deleted", alive)
		}
	})
}

// history is every plan, state and step of progress that the revisions lead to.
func history(t *testing.T, seed uint64, layOut func(blocks []string) map[string]string) []string {
	w := newWorld(t)
	var all []string
	for _, blocks := range revisions(seed) {
		all = append(all, w.converge(layOut(blocks), engine.PlanOptions{}), string(w.state))
	}
	return append(all, w.log...)
}

func TestSameInputGivesSameBytes(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		if diff := cmp.Diff(history(t, seed, inOneFile), history(t, seed, inOneFile)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestBlockOrderAndFileSplitChangeNothing(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		scattered := func(blocks []string) map[string]string {
			blocks = slices.Clone(blocks)
			files := inOneFile(nil)
			random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
			for _, block := range blocks {
				files[fmt.Sprintf("%d.tf", random.IntN(4))] += block + "\n"
			}
			return files
		}
		if diff := cmp.Diff(history(t, seed, inOneFile), history(t, seed, scattered)); diff != "" {
			t.Fatal(diff)
		}
	})
}
