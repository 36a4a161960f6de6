// Package flyway is the flyway command's bookkeeping against a simulated RDS database: which
// files have been applied, in what order and with what checksum. The SQL itself is not run.
package flyway

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Command returns the flyway command.
func Command(fleet *machine.Fleet) shell.Command {
	return func(p *shell.Process) int {
		settings, actions := read(p)
		if len(actions) != 1 || !slices.Contains([]string{"migrate", "info", "validate"}, actions[0]) {
			return p.NotSimulated("the command \"flyway %s\"", strings.Join(actions, " "))
		}
		if err := run(fleet, p, actions[0], settings); err != nil {
			p.Errorf("ERROR: %v", err)
			return 1
		}
		return 0
	}
}

// read takes the settings from flyway.conf, then the environment, then the command line.
func read(p *shell.Process) (settings map[string]string, actions []string) {
	known := []string{"url", "user", "password", "locations", "connectRetries", "baselineOnMigrate"}
	settings = map[string]string{}
	file, _ := p.ReadInput("flyway.conf") // it is optional
	for line := range strings.Lines(string(file)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		settings[strings.TrimPrefix(name, "flyway.")] = value
	}
	for _, name := range known {
		settings[name] = cmp.Or(p.Env["FLYWAY_"+strings.ToUpper(name)], settings[name])
	}
	for _, arg := range p.Args[1:] {
		switch name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); {
		case !strings.HasPrefix(arg, "-"):
			actions = append(actions, arg)
		case slices.Contains(known, name):
			settings[name] = value
		default:
			p.NotSimulated("the option -%s of flyway", name)
		}
	}
	return settings, actions
}

func run(fleet *machine.Fleet, p *shell.Process, action string, settings map[string]string) error {
	database, err := connect(fleet, p, settings)
	if err != nil {
		return err
	}
	name := cmp.Or(database.Attrs.String("identifier"), database.ID)
	history := fleet.Databases[name]
	if resource := strconv.Itoa(database.Serial); history.Resource != resource {
		history = machine.Database{Resource: resource, Migrations: []machine.Migration{}}
	}
	found, err := scan(p, cmp.Or(settings["locations"], "filesystem:sql"))
	if err != nil {
		return err
	}
	pending, err := compare(history.Migrations, found)
	switch action {
	case "info":
		for _, migration := range found {
			p.Printf("%-40s %s\n", migration.File, map[bool]string{true: "Success", false: "Pending"}[slices.Contains(history.Migrations, migration)])
		}
		return nil
	case "validate":
		if err == nil && len(pending) > 0 {
			err = fmt.Errorf("validation failed: %s has not been applied to the database", pending[0].File)
		}
		return err
	}
	history.Runs++
	if err == nil {
		history.Migrations = append(slices.Clip(history.Migrations), pending...)
		report(p, pending)
	}
	fleet.SetDatabase(name, history)
	return err
}

func report(p *shell.Process, applied []machine.Migration) {
	for _, migration := range applied {
		p.Printf("Migrating schema with %s\n", migration.File)
	}
	if len(applied) == 0 {
		p.Printf("Schema is up to date. No migration necessary.\n")
		return
	}
	p.Printf("Successfully applied %d migration(s).\n", len(applied))
}

func connect(fleet *machine.Fleet, p *shell.Process, settings map[string]string) (*aws.Object, error) {
	address, isJDBC := strings.CutPrefix(settings["url"], "jdbc:")
	target, ok := machine.ParseURL(address)
	if !isJDBC || !ok {
		return nil, errors.New("unable to connect to the database: -url takes a URL such as jdbc:postgresql://HOST:5432/NAME")
	}
	port, err := strconv.Atoi(target.Port())
	if err != nil {
		port = map[string]int{"postgresql": 5432, "mysql": 3306, "mariadb": 3306}[target.Scheme]
	}
	fleet.Sim.Sleep(2 * time.Second)
	peer, blocked := fleet.Dial(fleet.Source(p.Host), target.Hostname(), port)
	database := peer.Object
	switch {
	case blocked != nil:
	case database == nil || database.Type != "aws_db_instance" || database.Attrs.Int("port") != port:
		blocked = network.Block(network.Port, "no RDS database listens at %s port %d", target.Hostname(), port)
	case settings["user"] != database.Attrs.String("username"):
		blocked = network.Block(network.User, "the database has no user %q", settings["user"])
	case settings["password"] == "" || settings["password"] != cmp.Or(database.Attrs.String("password"), settings["password"]):
		blocked = network.Block(network.Password, "that is not the password of %q", settings["user"])
	default:
		return database, nil
	}
	return nil, fmt.Errorf("unable to obtain a connection to %s\n%s", settings["url"], blocked.Explain())
}

// scan lists the migrations: the versioned in order, then the repeatable.
func scan(p *shell.Process, locations string) ([]machine.Migration, error) {
	var found []machine.Migration
	for location := range strings.SplitSeq(locations, ",") {
		files, err := p.Files().Tree(p.Abs(strings.TrimPrefix(location, "filesystem:")))
		if err != nil {
			p.Errorf("WARNING: Skipping the location %s: %s", location, vfs.Reason(err))
		}
		for name, content := range files {
			prefix, _, named := strings.Cut(path.Base(name), "__")
			version, versioned := strings.CutPrefix(prefix, "V")
			if !versioned {
				version = ""
			}
			if named && path.Ext(name) == ".sql" && (version != "" || prefix == "R") {
				sum := crc32.ChecksumIEEE([]byte(strings.NewReplacer("\r", "", "\n", "").Replace(content)))
				found = append(found, machine.Migration{Version: strings.ReplaceAll(version, "_", "."), File: path.Base(name), Checksum: sum})
			}
		}
	}
	slices.SortFunc(found, func(a, b machine.Migration) int { return cmp.Or(order(a, b), cmp.Compare(a.File, b.File)) })
	for i := 1; i < len(found); i++ {
		if found[i].Version != "" && order(found[i-1], found[i]) == 0 {
			return nil, fmt.Errorf("found more than one migration with version %s", found[i].Version)
		}
	}
	return found, nil
}

func order(a, b machine.Migration) int {
	if a.Version == "" || b.Version == "" {
		return cmp.Compare(len(b.Version), len(a.Version))
	}
	return slices.CompareFunc(strings.Split(a.Version, "."), strings.Split(b.Version, "."), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	})
}

// compare returns what is still to apply, or why the files and the history disagree.
func compare(applied, found []machine.Migration) (pending []machine.Migration, err error) {
	for _, migration := range found {
		earlier := slices.IndexFunc(applied, func(m machine.Migration) bool { return m.Version == migration.Version })
		overtaken := slices.ContainsFunc(applied, func(m machine.Migration) bool { return m.Version != "" && order(m, migration) > 0 })
		switch {
		case slices.Contains(applied, migration):
		case migration.Version != "" && earlier >= 0:
			return nil, fmt.Errorf("validation failed: migration checksum mismatch for version %s. An applied file must not change; add a new one", migration.Version)
		case migration.Version != "" && overtaken:
			return nil, fmt.Errorf("validation failed: version %s is older than one that is already applied", migration.Version)
		default:
			pending = append(pending, migration)
		}
	}
	return pending, nil
}
