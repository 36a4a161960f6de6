package nettools

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const (
	sshFailed = 255
	sshFlags  = "i= o= J= q v A C 4 "
)

// Connect logs in as the ssh command would with these options and this destination. On a failure
// it writes ssh's error to p's standard error, and returns no machine.
func Connect(fleet *machine.Fleet, p *shell.Process, args []string) (m *machine.Machine, user string) {
	child := p.Child()
	child.Args = append([]string{"ssh"}, args...)
	options, ok := child.Options(sshFlags + "l= p=")
	if !ok || len(options.Operands) != 1 {
		return nil, ""
	}
	return tools{fleet}.connect(child, options, options.Operands[0], options.Value("p"))
}

// sshSettings holds the -o options by their lower-case names.
type sshSettings map[string]string

func settingsOf(p *shell.Process, options shell.Options) sshSettings {
	const known = " stricthostkeychecking userknownhostsfile connecttimeout connectionattempts proxyjump identityfile user port batchmode " +
		"loglevel identitiesonly forwardagent passwordauthentication serveraliveinterval serveralivecountmax "
	settings := sshSettings{}
	for _, option := range slices.Backward(options.Values("o")) { // the first value wins
		name, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "=")
		settings[strings.ToLower(name)] = value
		if !strings.Contains(known, " "+strings.ToLower(name)+" ") {
			p.NotSimulated("the ssh option %s", name)
		}
	}
	if p.Files().Exists(home(p, "~/.ssh/config")) {
		p.NotSimulated("the file ~/.ssh/config")
	}
	return settings
}

func home(p *shell.Process, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(cmp.Or(p.Env["HOME"], shell.Home(p.User)), rest)
	}
	return p.Abs(name)
}

func hop(destination, user, port string) *machine.Login {
	login := &machine.Login{Host: destination, User: user}
	if name, host, ok := strings.Cut(destination, "@"); ok {
		login.User = name
		login.Host = host
	}
	login.Port, _ = strconv.Atoi(cmp.Or(port, "22"))
	return login
}

func (t tools) connect(p *shell.Process, options shell.Options, destination, port string) (*machine.Machine, string) {
	settings := settingsOf(p, options)
	login := hop(destination, cmp.Or(options.Value("l"), settings["user"], p.User), cmp.Or(port, settings["port"]))
	login.Keys = t.keys(p, append(slices.Clone(options.Values("i")), strings.Fields(settings["identityfile"])...))
	login.Trust = trust(p, login.Host, settings)
	if jump := cmp.Or(options.Value("J"), settings["proxyjump"]); jump != "" {
		// As in OpenSSH, -i and -o apply to the destination and not to the jump host.
		jump, jumpPort, _ := strings.Cut(jump, ":")
		login.Via = hop(jump, p.User, jumpPort)
		login.Via.Keys = t.keys(p, nil)
		login.Via.Trust = trust(p, login.Via.Host, nil)
	}
	for attempts, _ := strconv.Atoi(settings["connectionattempts"]); t.Sim.Step(); attempts-- {
		t.Sim.Sleep(roundTrip)
		m, refusal := t.SSH(t.Source(p.Host), login)
		if refusal == nil {
			return m, login.User
		}
		words := t.sshError(refusal, seconds(settings["connecttimeout"], kernelPatience))
		if attempts <= 1 || !refusal.Silent() && refusal.Link != network.Port {
			if refusal.At != login {
				refusal.Blocked = network.Block(network.Bastion, "the jump host cannot be used: %s", refusal.Reason)
			}
			if !options.Has("q") {
				p.Errorf("%s\n%s", words, refusal.Explain())
			}
			break
		}
		t.Sim.Sleep(time.Second)
	}
	return nil, ""
}

func (t tools) sshError(refusal *machine.Refusal, patience time.Duration) string {
	switch at := refusal.At; {
	case refusal.Greeting != "":
		return refusal.Greeting
	case refusal.Link == network.HostKey:
		return "Host key verification failed."
	case refusal.Link == network.User || refusal.Link == network.Key:
		return fmt.Sprintf("%s@%s: Permission denied (publickey).", at.User, at.Host)
	case refusal.Link == network.Name:
		return fmt.Sprintf("ssh: Could not resolve hostname %s: Name or service not known", at.Host)
	default:
		return fmt.Sprintf("ssh: connect to host %s port %d: %s", at.Host, at.Port, t.endure(refusal.Blocked, patience))
	}
}

func defaultKeys(p *shell.Process) []string {
	return slices.DeleteFunc([]string{"~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"}, func(name string) bool {
		return !p.Files().Exists(home(p, name))
	})
}

// keys lists the public halves of the agent's keys and of those in files, or else in the default files.
func (t tools) keys(p *shell.Process, files []string) []string {
	var keys []string
	if t.MachineOf(p.Host) == nil {
		keys = slices.Clone(t.Agent)
	}
	if len(files) == 0 {
		files = defaultKeys(p)
	}
	for _, file := range files {
		if key, ok := readKey(p, file); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

func readKey(p *shell.Process, file string) (public string, ok bool) {
	text, err := p.Files().ReadFile(home(p, file))
	if err != nil {
		p.Errorf("Warning: Identity file %s not accessible: %s.", file, vfs.Reason(err))
		return "", false
	}
	if info, _ := p.Files().Stat(home(p, file)); info.Mode()&0o077 != 0 && info.Owner == p.User {
		p.Errorf("WARNING: UNPROTECTED PRIVATE KEY FILE!\nPermissions %04o for '%s' are too open, so it is ignored.", info.Mode().Perm(), file)
		explain(p, network.Block(network.Permissions, "only its owner may be able to read a private key: chmod 600 %s", file))
		return "", false
	}
	public, err = machine.PublicKey(string(text))
	if err != nil {
		p.Errorf("Load key %q: invalid format", file)
	}
	return public, err == nil
}

// trust checks a host's key against known_hosts, and remembers a new one if it may.
func trust(p *shell.Process, host string, settings sshSettings) func(string) *network.Blocked {
	file := home(p, cmp.Or(settings["userknownhostsfile"], "~/.ssh/known_hosts"))
	policy := strings.ToLower(settings["stricthostkeychecking"])
	return func(key string) *network.Blocked {
		text, _ := p.Files().ReadFile(file) // with no file, no host is known
		known := "\n" + string(text)
		switch {
		case strings.Contains(known, "\n"+host+" "+key):
			return nil
		case policy == "no" || policy == "off":
		case strings.Contains(known, "\n"+host+" "):
			return network.Block(network.HostKey, "another machine answered at %s before; forget its key with ssh-keygen -R %[1]s", host)
		case policy == "accept-new":
		case policy == "yes" || settings["batchmode"] == "yes" || !p.Terminal || !agrees(p, host):
			return network.Block(network.HostKey, "%s is not in known_hosts; add it with ssh-keyscan, or pass -o StrictHostKeyChecking=accept-new", host)
		}
		if file != "/dev/null" { // ssh goes on even if it cannot write
			_ = p.Files().MkdirAll(path.Dir(file), 0o700)
			_ = p.Files().AppendFile(file, []byte(host+" "+key+"\n"))
		}
		return nil
	}
}

func agrees(p *shell.Process, host string) bool {
	fmt.Fprintf(p.Stderr, "The authenticity of host '%s' can't be established.\nAre you sure you want to continue connecting (yes/no)? ", host)
	answer, _ := bufio.NewReader(p.Stdin).ReadString('\n')
	return strings.TrimSpace(answer) == "yes"
}

func (t tools) ssh(p *shell.Process) int {
	const spec = "+" + sshFlags + "l= p= t T n"
	// Options may follow the destination too, so it is moved behind them.
	options, ok := p.Options(spec)
	if !ok || len(options.Operands) == 0 {
		p.Errorf("usage: ssh [-i KEY] [-J JUMP] [-o OPTION] [USER@]HOST COMMAND")
		return sshFailed
	}
	destination := options.Operands[0]
	at := len(p.Args) - len(options.Operands)
	p.Args = slices.Delete(slices.Clone(p.Args), at, at+1)
	options, ok = p.Options(spec)
	if !ok {
		return sshFailed
	}
	m, user := t.connect(p, options, destination, options.Value("p"))
	if m == nil {
		return sshFailed
	}
	session := t.Guest(m).Login(user)
	command := strings.Join(options.Operands, " ")
	session.Stdout = p.Stdout
	session.Stderr = p.Stderr
	if !options.Has("n") {
		session.Stdin = p.Stdin
		session.Terminal = p.Terminal
	}
	var exit int
	if command == "" {
		exit = guest.RunShell(session)
	} else {
		exit = session.Run("bash", "-c", command)
	}
	t.RecordSession(machine.Session{Via: "ssh", Instance: m.ID, User: user, Command: command, Exit: exit})
	return exit
}

// place is one side of a copy.
type place struct {
	disk *vfs.FS
	name string
	// session is set for a remote place.
	session machine.Session
}

func (t tools) place(p *shell.Process, options shell.Options, operand string) (place, bool) {
	destination, name, remote := strings.Cut(operand, ":")
	if !remote || strings.Contains(destination, "/") {
		return place{disk: p.Files(), name: p.Abs(operand)}, true
	}
	m, user := t.connect(p, options, destination, options.Value("P"))
	if m == nil {
		return place{}, false
	}
	name = vfs.Abs(m.System.Home(user), strings.TrimPrefix(strings.TrimPrefix(name, "~/"), "~"))
	return place{disk: m.System.Disk.As(user), name: name, session: machine.Session{Via: "scp", Instance: m.ID, User: user, Command: name}}, true
}

func (t tools) scp(p *shell.Process) int {
	options, ok := p.Options(sshFlags + "P= r p O")
	if !ok || len(options.Operands) < 2 {
		p.Errorf("usage: scp [-r] [-i KEY] SOURCE... TARGET")
		return 1
	}
	last := len(options.Operands) - 1
	target, ok := t.place(p, options, options.Operands[last])
	if !ok {
		return sshFailed
	}
	exit := 0
	for _, operand := range options.Operands[:last] {
		source, ok := t.place(p, options, operand)
		if !ok {
			return sshFailed
		}
		session := cmp.Or(target.session, source.session)
		session.Exit = copyOne(p, source, target, options.Has("r"))
		exit = max(exit, session.Exit)
		if session.Via != "" {
			t.RecordSession(session)
		}
	}
	return exit
}

func copyOne(p *shell.Process, source, target place, recursive bool) int {
	if source.disk.IsDir(source.name) && !recursive {
		return p.Fail("%s: not a regular file", source.name)
	}
	if target.disk.IsDir(target.name) {
		target.name = path.Join(target.name, path.Base(source.name))
	}
	err := machine.Copy(source.disk, source.name, target.disk, target.name, true)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return p.Fail("%s: %s", cause.Path, vfs.Reason(err))
	}
	return 0
}

func (t tools) keyscan(p *shell.Process) int {
	options, ok := p.Options("H t= T= 4")
	if !ok {
		return 2
	}
	exit := 1
	for _, host := range options.Operands {
		t.Sim.Sleep(roundTrip)
		if peer, blocked := t.Dial(t.Source(p.Host), host, 22); blocked != nil {
			t.endure(blocked, seconds(options.Value("T"), 5*time.Second))
			explain(p, blocked)
		} else if peer.Machine != nil {
			p.Printf("%s %s\n", host, peer.Machine.HostKey())
			exit = 0
		}
	}
	return exit
}
