package worker

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

func builtinExercise(t *testing.T) *course.Exercise {
	t.Helper()
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	return builtin.Exercise("ship-new-boot-script")
}

// chain defines local.v0 to local.vN, each made from the one before by step.
func chain(first, step string, length int) string {
	text := "locals {\nv0 = " + first + "\n"
	for index := 1; index <= length; index++ {
		text += fmt.Sprintf("v%d = %s\n", index, strings.ReplaceAll(step, "@", fmt.Sprintf("local.v%d", index-1)))
	}
	return text + fmt.Sprintf("}\noutput \"o\" { value = length(local.v%d) }\n", length)
}

// Each of these small files kills or stalls a program that uses its library without limits.
func TestBlowUpsGetAVerdict(t *testing.T) {
	nest := func(opening, core, closing string, depth int) string {
		return strings.Repeat(opening, depth) + core + strings.Repeat(closing, depth)
	}
	output := func(expression string) string { return "output \"o\" { value = " + expression + " }\n" }
	script := func(command string) string {
		return fmt.Sprintf(`resource "terraform_data" "x" {
  provisioner "local-exec" {
    interpreter = ["bash", "-c"]
    command     = %q
  }
}
`, command)
	}
	aliases := `a0: &a0 [x,x,x,x,x,x,x,x,x]\n`
	for level := 1; level <= 9; level++ {
		aliases += fmt.Sprintf(`a%d: &a%[1]d [%s]\n`, level, strings.Repeat(fmt.Sprintf("*a%d,", level-1), 9))
	}
	pool := newPool(t, Options{CPU: 500 * time.Millisecond, Wait: time.Hour})
	exercise := builtinExercise(t)
	for name, source := range map[string]string{
		"brackets":         output(nest("[", "", "]", 60_000)),
		"negations":        output(nest("!", "true", "", 120_000)),
		"template ifs":     output(`"` + nest("%{if true}", "x", "%{endif}", 6_000) + `"`),
		"sum":              output(nest("1+", "1", "", 60_000)),
		"exponent":         output(`"x${1e600000000}"`),
		"exponent in text": output(`"1e600000000" % 7 + length(format("%d", "1e10000000"))`),
		"exponent as key":  output(`{a=1}[1e10000000]`),
		"nested for":       output(nest("[for x in range(10) : ", "x", "]", 8)),
		"nested try":       output(nest("try(", "1", ")", 40)),
		"setproduct":       output(`setproduct(range(1000), range(1000), range(1000))`),
		"format":           output(`format("%1000000000s", "a")`),
		"indent":           output(`indent(1000000000, "a\nb")`),
		"yaml aliases":     output(`yamldecode("` + aliases + `")`),
		"doubled string":   chain(`"x"`, `"${@}${@}"`, 40),
		"shared tuple":     chain(`"x"`, `[@, @]`, 40),
		"count":            "resource \"terraform_data\" \"x\" { count = 1e9 }\n",
		"own module":       "module \"again\" { source = \"./\" }\n",
		"endless loop":     script(`while true; do x=1; done`),
		"endless output":   script(`while true; do echo 0123456789; done`),
		"filled array":     script(`s=x; for i in {1..22}; do s=$s$s; done; while true; do a+=("$s$RANDOM"); done`),
		"fork bomb":        script(`f() { f | f & }; f; wait`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			graded, err := pool.Check(t.Context(), name, exercise, course.Files{"main.tf": source})
			if err != nil {
				t.Fatal(err)
			}
			if graded.Status != verdict.TooLarge || strings.Contains(fmt.Sprint(graded), ".go:") {
				t.Fatalf("%+v", graded)
			}
			t.Log(graded.Status, graded.Diagnostics[0].Detail)
		})
	}
}

func TestConsole(t *testing.T) {
	pool := newPool(t, Options{})
	exercise := builtinExercise(t)
	line := Line{Files: exercise.Starter()}
	enter := func(command string, answers ...string) *Outcome {
		t.Helper()
		line.Command = command
		line.Answers = answers
		outcome, err := pool.Console(t.Context(), "a", exercise, line)
		if err != nil {
			t.Fatal(err)
		}
		if outcome.World != nil {
			line.World = outcome.World
		}
		return outcome
	}
	if got := enter("terraform init && terraform apply"); !got.NeedsInput || got.World != nil {
		t.Fatalf("a prompt must keep the earlier world: %+v", got)
	}
	if got := enter("terraform init && terraform apply", "yes"); got.Exit != 0 || got.Files != nil || got.Pictures.Plan == nil {
		t.Fatal(got.Output, got.Files)
	}
	if got := enter("curl -s $(terraform output -raw url)"); got.Output != "All systems normal\n" {
		t.Error(got.Output)
	}
	if got := enter("echo '# new' > new.tf"); got.Files["new.tf"] != "# new\n" {
		t.Error(got.Files)
	}
	if got := enter("ls new.tf"); got.Exit == 0 {
		t.Error("a file that the draft no longer has must leave the lab")
	}
}

func TestFilesPastALimitStopACommandAndLeaveTheLab(t *testing.T) {
	pool := newPool(t, Options{})
	files := course.Files{"main.tf": strings.Repeat("#", submission.MaxFileBytes+1)}
	got, err := pool.Console(t.Context(), "a", nil, Line{Files: files, Command: "ls"})
	if err != nil || got.Exit != 1 || got.World != nil || !strings.Contains(got.Output, "main.tf is over the limit") {
		t.Errorf("%v %+v", err, got)
	}
}

func TestAnExpressionThatNamesNoScenarioSeesTheVariant(t *testing.T) {
	pool := newPool(t, Options{})
	exercise := builtinExercise(t)
	asked := grade.Inspection{Expressions: []string{"variant"}, Variant: 1, Depth: 2}
	got, err := pool.Inspect(t.Context(), exercise, exercise.Solution(), asked)
	if err != nil || !strings.Contains(got, `"Maintenance is over"`) {
		t.Errorf("%v %s", err, got)
	}
}

func TestReplay(t *testing.T) {
	pool := newPool(t, Options{})
	exercise := builtinExercise(t)
	step := verdict.StepRef{Scenario: "release", Variant: 1, Step: "revisit"}
	got, err := pool.Replay(t.Context(), "a", exercise, exercise.Solution(), step)
	if err != nil || got.Output != "Maintenance is over\n" || got.World == nil || got.Files != nil {
		t.Errorf("%v %+v", err, got)
	}
	step.Variant = 2
	if _, err := pool.Replay(t.Context(), "a", exercise, exercise.Solution(), step); !errors.Is(err, ErrNoStep) {
		t.Error(err)
	}
}

func TestExampleOpensWhereTheLessonIs(t *testing.T) {
	pool := newPool(t, Options{})
	lesson := builtinExercise(t).Lesson
	shown, err := pool.Examples(t.Context(), lesson)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := pool.ExampleLab(t.Context(), "a", lesson, 1)
	if err != nil {
		t.Fatal(err)
	}
	first := shown[1].Commands[0]
	again, err := pool.Console(t.Context(), "a", nil, Line{World: opened.World, Files: opened.Files, Command: first.Command})
	if err != nil || first.Output == "" || !strings.HasSuffix(again.Output, strings.TrimPrefix(first.Output, "…\n")) {
		t.Errorf("%v: the lesson shows\n%s\nand the playground\n%s", err, first.Output, again.Output)
	}
}
