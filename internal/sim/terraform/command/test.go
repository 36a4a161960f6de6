package command

import (
	"flag"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/testfile"
)

// The statuses of a test, from best to worst.
const (
	testSkip  = "skip"
	testPass  = "pass"
	testFail  = "fail"
	testError = "error"
)

func worse(a, b string) string {
	order := []string{testSkip, testPass, testFail, testError}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// tester is `terraform test` in progress.
type tester struct {
	*run
	// stream is nil without -json.
	stream  *render.Stream
	verbose bool
	given   assignments
	// modules has the module under test under "", and each that a run block names under its source.
	modules map[string]*config.Config
}

func testDirFlag(flags *flag.FlagSet) *string {
	return flags.String("test-directory", "tests", "Look for test files in this `FOLDER`, as well as in the root module.")
}

func (r *run) test(args []string) int {
	flags := r.flags("junit-xml", "cloud-run")
	t := &tester{run: r}
	flags.BoolVar(&t.verbose, "verbose", false, "Show each run's plan or state.")
	flags.Int("parallelism", 10, "")
	asJSON := flags.Bool("json", false, "Write a line of JSON for each step.")
	filters := repeated(flags, "filter", "Run only this test `FILE`.")
	testDir := testDirFlag(flags)
	variables := variableFlags(flags)
	if _, ok := r.parse(flags, args, 0, 0); !ok {
		return r.usageExit()
	}
	if *asJSON {
		t.stream = r.streamJSON()
	}
	files, ok := t.prepare(*testDir, *variables)
	if !ok {
		return 1
	}
	files = slices.DeleteFunc(files, func(file *testfile.File) bool { return len(*filters) > 0 && !slices.Contains(*filters, file.Name) })
	t.announceFiles(files)
	status := testPass
	for _, file := range files {
		status = worse(status, t.runFile(file))
	}
	t.summarize(status)
	return exitFor(status == testPass)
}

func (t *tester) prepare(testDir string, variables []variableOption) (files []*testfile.File, ok bool) {
	t.given, ok = t.collectVariables(variables, []string{testDir})
	if !ok {
		return nil, false
	}
	cfg := t.loadConfig(t.given)
	if cfg == nil {
		return nil, false
	}
	files, ok = t.loadTests(testDir)
	if !ok {
		return nil, false
	}
	t.modules, ok = t.helperModules(files)
	t.modules[""] = cfg
	return files, ok && t.checkInstalled(slices.Collect(maps.Values(t.modules))...)
}

func (r *run) loadTests(testDir string) ([]*testfile.File, bool) {
	files, diags := testfile.Load(r.parseFolder, ".", testDir)
	return files, r.report(diags)
}

// parseFolder is a testfile.Reader.
func (r *run) parseFolder(dir string, wanted func(string) bool) (map[string]*hcl.File, hcl.Diagnostics) {
	files := map[string]*hcl.File{}
	var diags hcl.Diagnostics
	entries, _ := r.Files.ReadDir(r.abs(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || !wanted(name) {
			continue
		}
		if src, err := r.Files.ReadFile(r.abs(name)); err == nil {
			file, more := config.Parse(name, src)
			files[name] = file
			r.sources[name] = file
			diags = append(diags, more...)
		}
	}
	return files, diags
}

// helperModules loads the modules that run blocks name, by source.
func (r *run) helperModules(files []*testfile.File) (map[string]*config.Config, bool) {
	modules := map[string]*config.Config{}
	ok := true
	for _, file := range files {
		for _, block := range file.Runs {
			if block.Module == "" || modules[block.Module] != nil {
				continue
			}
			if !r.Files.IsDir(r.abs(block.Module)) {
				return modules, r.report(config.Errorf(block.Range, "Unreadable module directory", "There is no folder %s. A run block's source starts from the root module.", block.Module))
			}
			cfg, diags := config.LoadHelper(r.Files, r.Dir, block.Module)
			maps.Copy(r.sources, cfg.Files)
			modules[block.Module] = cfg
			ok = r.report(diags) && ok
		}
	}
	return modules, ok
}

// testRequirements lists the providers of a configuration together with those of its tests' modules.
func (r *run) testRequirements(cfg *config.Config, testDir string) ([]install.Requirement, bool) {
	files, ok := r.loadTests(testDir)
	if !ok {
		return nil, false
	}
	helpers, ok := r.helperModules(files)
	configs := []*config.Config{cfg}
	for _, source := range sortedKeys(helpers) {
		configs = append(configs, helpers[source])
	}
	return requirements(configs...), ok
}

func (t *tester) announceFiles(files []*testfile.File) {
	if t.stream == nil {
		return
	}
	abstract := map[string][]string{}
	runs := 0
	for _, file := range files {
		abstract[file.Name] = []string{}
		runs = runs + len(file.Runs)
		for _, block := range file.Runs {
			abstract[file.Name] = append(abstract[file.Name], block.Name)
		}
	}
	t.stream.Emit("test_abstract", fmt.Sprintf("Found %d files and %d run blocks", len(files), runs), render.Object{"test_abstract": abstract})
}

// say reports how far a file has come, or with a name, one of its runs. status is "" until it is complete.
func (t *tester) say(file, name, progress, status string) {
	word := map[string]string{"starting": "in progress", "teardown": "tearing down", "complete": strings.Replace(status, testError, testFail, 1)}[progress]
	kind := "test_file"
	subject := file
	fields := render.Object{"path": file, "progress": progress}
	labels := render.Object{"@testfile": file}
	if name != "" {
		kind = "test_run"
		subject = fmt.Sprintf("  %q", name)
		fields["run"] = name
		labels["@testrun"] = name
	}
	if status != "" {
		fields["status"] = status
	}
	switch color := map[string]render.Color{testPass: render.Green, testFail: render.Red}[word]; {
	case t.stream != nil:
		t.stream.Labels = labels
		t.stream.Emit(kind, subject+"... "+word, render.Object{kind: fields})
	case name == "":
		t.printf("%s... %s\n", file, t.paint(color, word))
	case status != "":
		t.printf("  run %q... %s\n", name, t.paint(color, word))
	}
}

func (t *tester) summarize(status string) {
	count := map[string]int{}
	for _, result := range t.record.Tests {
		count[result.Status]++
	}
	verdict := "Success!"
	color := render.Green
	if status != testPass {
		verdict = "Failure!"
		color = render.Red
	}
	totals := fmt.Sprintf(" %d passed, %d failed", count[testPass], count[testFail]+count[testError])
	if count[testSkip] > 0 {
		totals += fmt.Sprintf(", %d skipped", count[testSkip])
	}
	if t.stream == nil {
		t.printf("\n%s%s.\n", t.paint(color, verdict), totals)
		return
	}
	t.stream.Labels = nil
	t.stream.Emit("test_summary", verdict+totals+".", render.Object{"test_summary": render.Object{
		"status": status, "passed": count[testPass], "failed": count[testFail], "errored": count[testError], "skipped": count[testSkip],
	}})
}
