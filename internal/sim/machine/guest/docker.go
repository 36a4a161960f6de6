package guest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Container is a web application that Docker runs.
type Container struct {
	Image string
	App   *App
	// Port is the machine's port that leads to the application, or 0.
	Port    int
	Restart bool
	Running bool
}

const (
	pullTime         = 10 * time.Second
	dockerRunFailure = 125
)

func (g *Guest) docker(p *shell.Process) int {
	action := first(p.Args[1:])
	switch {
	case action == "--version":
		p.Printf("Docker version 25.0.8\n")
		return 0
	case !g.Services["docker"].Active:
		return p.Fail("Cannot connect to the Docker daemon. Is the docker daemon running?")
	case p.User != vfs.Root && !slices.Contains(g.Groups(p.User), "docker"):
		return p.Fail("permission denied while trying to connect to the Docker daemon socket")
	}
	options, ok := p.ParseOptions(
		shell.Flag("d", "detach"),
		shell.Valued("p", "publish"),
		shell.Valued("name"),
		shell.Valued("restart"),
		shell.Valued("e", "env"),
		shell.Valued("env-file"),
		shell.Valued("pull"),
		shell.Flag("rm"),
		shell.Flag("f", "force"),
		shell.Flag("a", "all"),
	)
	if !ok {
		return 2
	}
	_, names := shift(options.Operands)
	switch {
	case action == "run" && len(names) == 1 && (options.Has("d") || p.Background):
		return g.runContainer(p, names[0], options)
	case action == "pull" && len(names) == 1:
		app := g.pull(p, names[0])
		return exitUnless(app != nil, 1)
	case action == "ps":
		g.listContainers(p, options.Has("a"))
		return 0
	case len(names) == 1 && slices.Contains([]string{"stop", "rm", "start", "restart"}, action):
		return g.controlContainer(p, action, names[0], options.Has("f"))
	}
	return notSimulated(p)
}

func (g *Guest) listContainers(p *shell.Process, all bool) {
	p.Printf("NAMES\tIMAGE\tRUNNING\n")
	for _, name := range slices.Sorted(maps.Keys(g.Containers)) {
		if container := g.Containers[name]; container.Running || all {
			p.Printf("%s\t%s\t%t\n", name, container.Image, container.Running)
		}
	}
}

func (g *Guest) pull(p *shell.Process, image string) *App {
	app := g.outside.Registry(image)
	switch name, _, _ := strings.Cut(image, ":"); {
	case app != nil:
	case name == "nginx":
		app = &App{Name: name, Page: nginxWelcome, Port: 80}
	case name == "httpd":
		app = &App{Name: name, Page: "<html><body><h1>It works!</h1></body></html>\n", Port: 80}
	default:
		p.NotSimulated("the container image %q", image)
		return nil
	}
	p.Sim().Sleep(pullTime)
	if err := g.outside.Internet(443); err != nil {
		p.Fail("cannot pull %s: %v", image, err)
		return nil
	}
	return app
}

func (g *Guest) runContainer(p *shell.Process, image string, options shell.Options) int {
	app := g.pull(p, image)
	if app == nil {
		return dockerRunFailure
	}
	policy := cmp.Or(options.Value("restart"), "no")
	container := Container{Image: image, App: app, Restart: policy != "no"}
	id := p.Sim().Hex(12)
	name := cmp.Or(options.Value("name"), id)
	if _, taken := g.Containers[name]; taken {
		return failWith(p, dockerRunFailure, "Conflict. The container name %q is already in use.", "/"+name)
	}
	for _, mapping := range options.Values("p") {
		if outer, inner, _ := strings.Cut(mapping, ":"); inner == strconv.Itoa(container.App.Port) {
			container.Port, _ = strconv.Atoi(outer)
		}
	}
	if _, taken := g.Listeners[container.Port]; taken {
		return failWith(p, dockerRunFailure, "Bind for 0.0.0.0:%d failed: port is already allocated", container.Port)
	}
	g.Containers[name] = container
	g.startContainer(name)
	p.Printf("%s\n", name)
	return 0
}

func (g *Guest) controlContainer(p *shell.Process, action, name string, force bool) int {
	container, exists := g.Containers[name]
	switch {
	case !exists && force:
		return 0
	case !exists:
		return p.Fail("No such container: %s", name)
	case action == "rm" && container.Running && !force:
		return p.Fail("cannot remove container %q: container is running", "/"+name)
	}
	g.stopContainer(name)
	switch action {
	case "rm":
		delete(g.Containers, name)
	case "start", "restart":
		g.startContainer(name)
	}
	p.Printf("%s\n", name)
	return 0
}

func (g *Guest) startContainer(name string) {
	container := g.Containers[name]
	container.Running = container.App.Fault != Crash
	g.Containers[name] = container
	if container.Port != 0 {
		g.launchApp("docker/"+name, container.Port, container.App)
		g.Host.Sim.Sleep(0) // lets the application begin
	}
}

func (g *Guest) stopContainer(name string) {
	container := g.Containers[name]
	container.Running = false
	g.Containers[name] = container
	g.kill("docker/" + name)
}

func (g *Guest) restartContainers() {
	for _, name := range slices.Sorted(maps.Keys(g.Containers)) {
		if g.Containers[name].Restart {
			g.startContainer(name)
		}
	}
}
