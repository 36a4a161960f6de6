package nettools

import (
	"bufio"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// hostKeyCheck checks a host's key against known_hosts, and remembers a new one if it may.
func hostKeyCheck(p *shell.Process, host string, settings sshSettings) func(string) *network.Blocked {
	file := expandPath(p, cmp.Or(settings["userknownhostsfile"], "~/.ssh/known_hosts"))
	policy := strings.ToLower(settings["stricthostkeychecking"])
	return func(key string) *network.Blocked {
		text, _ := p.Files().ReadFile(file) // with no file, no host is known
		known := "\n" + string(text)
		switch {
		case strings.Contains(known, "\n"+host+" "+key):
			return nil
		case policy == "no" || policy == "off":
		case strings.Contains(known, "\n"+host+" "):
			return network.Block(network.HostKey,
				"another machine answered at %s before; forget its key with ssh-keygen -R %[1]s", host)
		case policy != "accept-new":
			mayAsk := policy != "yes" && settings["batchmode"] != "yes" && p.Terminal
			if !mayAsk || !confirmHost(p, host) {
				return network.Block(network.HostKey,
					"%s is not in known_hosts; add it with ssh-keyscan, or pass -o StrictHostKeyChecking=accept-new", host)
			}
		}
		if file != "/dev/null" { // ssh goes on even if it cannot write
			_ = p.Files().MkdirAll(path.Dir(file), 0o700)
			_ = p.Files().AppendFile(file, []byte(host+" "+key+"\n"))
		}
		return nil
	}
}

func confirmHost(p *shell.Process, host string) bool {
	const question = "The authenticity of host '%s' can't be established.\n" +
		"Are you sure you want to continue connecting (yes/no)? "
	fmt.Fprintf(p.Stderr, question, host)
	answer, _ := bufio.NewReader(p.Stdin).ReadString('\n')
	return strings.TrimSpace(answer) == "yes"
}

func forgetHost(p *shell.Process, file, host string) int {
	text, err := p.Files().ReadFile(file)
	if err == nil {
		lines := slices.Collect(strings.Lines(string(text)))
		kept := slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, host+" ") })
		err = p.Files().WriteFile(file, []byte(strings.Join(kept, "")), 0o644)
	}
	if err != nil {
		return p.Fail("%s: %s", file, vfs.Reason(err))
	}
	return 0
}

func (t tools) keyscan(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("H"), shell.Valued("t"), shell.Valued("T"), shell.Flag("4"))
	if !ok {
		return 2
	}
	exit := 1
	for _, host := range options.Operands {
		t.Sim.Sleep(roundTrip)
		if peer, blocked := t.Dial(t.Source(p.Host), host, 22); blocked != nil {
			t.awaitFailure(blocked, seconds(options.Value("T"), 5*time.Second))
			explain(p, blocked)
		} else if peer.Machine != nil {
			p.Printf("%s %s\n", host, peer.Machine.HostKey())
			exit = 0
		}
	}
	return exit
}
