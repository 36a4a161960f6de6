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

// author writes random configurations in which a block may refer to any that comes before it.
type author struct {
	*rand.Rand
	blocks []string
	// values are expressions for strings that the blocks so far offer, and resources are their addresses.
	values, resources []string
	// triggers are the resources that have an instance, which replace_triggered_by needs.
	triggers []string
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) sometimes(line string) string { return a.pick(line, "", "", "") }

func (a *author) value() string {
	value := a.pick(a.values...)
	return a.pick(value, value, `"${`+value+`}-`+a.pick("a", "b")+`"`, "upper("+value+")")
}

// repeat gives a block's count or for_each, and an expression for the ids of its instances.
func (a *author) repeat(address string) (argument, ids string) {
	switch a.IntN(4) {
	case 0:
		return fmt.Sprintf("count = %d", a.IntN(3)), `join(",", ` + address + `[*].id)`
	case 1:
		return "for_each = toset([" + a.pick(`"a"`, `"a", "b"`, `"b", "c"`) + "])", `join(",", values(` + address + `)[*].id)`
	}
	return "", address + ".id"
}

func (a *author) resource(name string, createFirst bool) {
	address := "terraform_data." + name
	repetition, ids := a.repeat(address)
	lines := []string{repetition, "input = " + a.pick(a.value(), "{ k = ["+a.value()+"] }", "sensitive("+a.value()+")"), a.sometimes("triggers_replace = " + a.value())}
	lifecycle := []string{fmt.Sprint("create_before_destroy = ", createFirst), a.sometimes("ignore_changes = [input]")}
	if len(a.resources) > 0 {
		lines = append(lines, a.sometimes("depends_on = ["+a.pick(a.resources...)+"]"))
	}
	if len(a.triggers) > 0 {
		lifecycle = append(lifecycle, a.sometimes("replace_triggered_by = ["+a.pick(a.triggers...)+"]"))
	}
	if repetition != "count = 0" {
		a.triggers = append(a.triggers, address)
	}
	lines = append(lines, "lifecycle {\n"+strings.Join(lifecycle, "\n")+"\n}", a.sometimes(`provisioner "local-exec" { command = "`+a.pick("1s", "15s")+`" }`))
	a.blocks = append(a.blocks, resource(name, lines...))
	a.values = append(a.values, ids)
	a.resources = append(a.resources, address)
}

// revisions writes three versions of one configuration. A name keeps its place in the order, and the
// first few always have create_before_destroy, because Terraform refuses some changes to those as cycles.
func revisions(seed uint64) [][]string {
	random := rand.New(rand.NewPCG(seed, 0))
	createFirst := random.IntN(6)
	var all [][]string
	for range 3 {
		a := &author{Rand: random, values: []string{`"x"`, `"y"`}}
		for i := range 9 {
			switch name := fmt.Sprint("n", i); {
			case a.IntN(6) == 0:
			case i == 3:
				a.blocks = append(a.blocks, "locals {\n"+name+" = "+a.value()+"\n}")
				a.values = append(a.values, "local."+name)
			case i == 6:
				repetition, ids := a.repeat("module." + name)
				a.blocks = append(a.blocks, "module \""+name+"\" {\nsource = \"./child\"\n"+repetition+"\nin = "+a.value()+"\n}")
				a.values = append(a.values, ids)
			default:
				a.resource(name, i < createFirst)
			}
		}
		all = append(all, append(a.blocks, "output \"o\" {\nvalue = "+a.value()+"\n}"))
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
			alive += map[string]int{"create": 1, "delete": -1}[event.Kind]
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
