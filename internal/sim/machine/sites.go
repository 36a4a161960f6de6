package machine

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Page is what an outside server answers at a path and below it.
type Page struct {
	Status int
	Body   []byte
	// Down, on a host's top page, makes the host refuse connections.
	Down bool
}

// addressEchoes are the public services that tell a caller its own address.
var addressEchoes = []string{"checkip.amazonaws.com", "ifconfig.me", "icanhazip.com", "ipv4.icanhazip.com", "api.ipify.org"}

func (f *Fleet) hasSite(host string) bool {
	_, published := f.Sites[host+"/"]
	return published || f.handlers[host] != nil || slices.Contains(addressEchoes, host)
}

func (f *Fleet) serveSite(from network.Source, host string, request httpmsg.Request) httpmsg.Response {
	if handler := f.handlers[host]; handler != nil {
		return handler(request)
	}
	if _, isVault := f.Vaults[host]; isVault {
		return f.vaultHealth(host, request)
	}
	if slices.Contains(addressEchoes, host) {
		address, _ := f.Network.Internet(from, 443)
		return httpmsg.Response{Status: http.StatusOK, Body: address + "\n"}
	}
	// Every site has a top page, so the search ends.
	for key := host + request.Path; ; key = parentFolder(key) {
		if page, ok := f.Sites[key]; ok {
			return httpmsg.Response{Status: page.Status, Body: string(page.Body)}
		}
	}
}

// parentFolder ends in a slash.
func parentFolder(name string) string {
	folder, _ := path.Split(strings.TrimSuffix(name, "/"))
	return folder
}

const siteHelp = `site: servers outside AWS, such as a download site, a webhook or a Vault

  site add URL [--body TEXT | --file FILE] [--status CODE]
      Answer any request for URL. A URL that ends in / also covers the paths below it.
  site add URL --vault
      Run a new Vault server at the URL's host.
  site add URL --down
      Make the URL's host refuse connections, until the next site add for it.
  site list
  site log [HOST]
      List the requests that have been made.
`

func (f *Fleet) siteCommand(p *shell.Process) int {
	action, options, exit := ParseSubcommand(p, siteHelp,
		shell.Valued("body"),
		shell.Valued("file"),
		shell.Valued("status"),
		shell.Flag("vault"),
		shell.Flag("down"),
	)
	switch {
	case action == "":
		return exit
	case action == "add" && len(options.Operands) == 1:
		return f.addSite(p, options)
	case action == "list":
		for _, key := range slices.Sorted(maps.Keys(f.Sites)) {
			p.Printf("%d %s\n", f.Sites[key].Status, key)
		}
	case action == "log":
		for _, request := range f.Requests {
			if f.hasSite(request.Host) && (len(options.Operands) == 0 || request.Host == options.Operands[0]) {
				line := fmt.Sprintf("%d %s %s %s", request.Status, request.Method, request.URL, request.Data)
				p.Printf("%s\n", strings.TrimSpace(line))
			}
		}
	default:
		return Misuse(p)
	}
	return 0
}

func (f *Fleet) addSite(p *shell.Process, options shell.Options) int {
	target, ok := ParseURL(options.Operands[0])
	if !ok {
		return p.Fail("%q is not a URL", options.Operands[0])
	}
	status, err := strconv.Atoi(cmp.Or(options.Value("status"), "200"))
	if err != nil || http.StatusText(status) == "" {
		return p.Fail("%q is not an HTTP status", options.Value("status"))
	}
	page := Page{Status: status, Body: []byte(cmp.Or(options.Value("body"), http.StatusText(status)) + "\n")}
	if options.Has("file") {
		page.Body, err = p.ReadInput(options.Value("file"))
		if err != nil {
			return p.Fail("%s: %s", options.Value("file"), vfs.Reason(err))
		}
	}
	host := target.Hostname()
	if _, exists := f.Sites[host+"/"]; !exists {
		put(&f.Sites, host+"/", Page{Status: http.StatusNotFound, Body: []byte("Not Found\n")})
	}
	f.Sites[host+cmp.Or(target.Path, "/")] = page
	top := f.Sites[host+"/"]
	top.Down = options.Has("down")
	f.Sites[host+"/"] = top
	if options.Has("vault") {
		f.SetVault(host, Vault{Sealed: true, Keys: []string{}, Given: []string{}})
	}
	return 0
}
