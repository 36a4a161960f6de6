package httpd

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type directive struct {
	name     string
	args     []string
	block    []directive
	isBlock  bool
	file     string
	line     int
	unclosed bool
}

func (d directive) fault(format string, args ...any) error {
	return fmt.Errorf("%s in %s:%d", fmt.Sprintf(format, args...), d.file, d.line)
}

func (d directive) unmodelled() error {
	return Unmodelled(fmt.Sprintf("the nginx directive %q", strings.Join(append([]string{d.name}, d.args...), " ")))
}

var nginxToken = regexp.MustCompile(`^(?:\s+|#[^\n]*|[{};]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s{};]+)`)

const maxNesting = 8

// readNginx parses a file, with those that it includes.
func readNginx(disk *vfs.FS, file string, depth int) ([]directive, error) {
	data, err := disk.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("open() %q failed (%s)", file, vfs.Reason(err))
	}
	open := []directive{{}}
	next := directive{file: file, line: 1}
	for text := string(data); text != ""; {
		token := nginxToken.FindString(text)
		text = text[len(token):]
		next.line = next.line + strings.Count(token, "\n")
		last := len(open) - 1
		switch {
		case strings.TrimSpace(token) == "" || token[0] == '#':
			continue
		case token == "}" && (next.unclosed || last == 0), (token == ";" || token == "{") && !next.unclosed:
			return nil, next.fault("unexpected %q", token)
		case depth+last > maxNesting:
			return nil, next.fault("blocks and includes nest too deeply")
		case token == "{":
			next.isBlock = true
			open = append(open, next)
		case token == "}":
			open[last-1].block = append(open[last-1].block, open[last])
			open = open[:last]
		case token == ";":
			found, err := next.withIncludes(disk, depth)
			if err != nil {
				return nil, err
			}
			open[last].block = append(open[last].block, found...)
		case next.unclosed:
			next.args = append(next.args, unquote(token))
			continue
		default:
			next.name = token
			next.unclosed = true
			continue
		}
		next = directive{file: file, line: next.line}
	}
	if next.unclosed || len(open) > 1 {
		return nil, next.fault(`unexpected end of file, expecting ";" or "}"`)
	}
	return open[0].block, nil
}

func unquote(token string) string {
	if len(token) > 1 && (token[0] == '"' || token[0] == '\'') {
		return strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\'`, "'").Replace(token[1 : len(token)-1])
	}
	return token
}

func (d directive) withIncludes(disk *vfs.FS, depth int) ([]directive, error) {
	if d.name != "include" || len(d.args) != 1 {
		return []directive{d}, nil
	}
	pattern := vfs.Abs("/etc/nginx", d.args[0])
	files := []string{pattern}
	if strings.Contains(pattern, "*") {
		files = glob(disk, pattern)
	}
	var all []directive
	for _, file := range files {
		found, err := readNginx(disk, file, depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// harmless directives tune things that the lab cannot observe.
func harmless(name string) bool {
	families := []string{"worker_", "proxy_", "gzip", "client_", "keepalive", "tcp_", "types", "log_", "ssl_"}
	return slices.ContainsFunc(families, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.Contains([]string{
			"user", "pid", "events", "error_log", "access_log", "sendfile", "default_type", "add_header", "charset",
			"expires", "server_tokens", "error_page", "send_timeout", "server_names_hash_bucket_size",
		}, name)
}

// Nginx loads /etc/nginx/nginx.conf. The error is nginx's own complaint, or Unmodelled.
func Nginx(disk *vfs.FS) ([]Site, error) {
	top, err := readNginx(disk, "/etc/nginx/nginx.conf", 0)
	if err != nil {
		return nil, err
	}
	var sites []Site
	for _, d := range top {
		switch {
		case d.name == "http":
			sites, err = nginxSites(d.block)
			if err != nil {
				return nil, err
			}
		case d.name == "server" || d.name == "location":
			return nil, d.fault("%q directive is not allowed here", d.name)
		case !harmless(d.name):
			return nil, d.unmodelled()
		}
	}
	return sites, nil
}

func nginxSites(block []directive) ([]Site, error) {
	base, err := nginxRule(Rule{Root: "/usr/share/nginx/html", Index: []string{"index.html"}}, block, "server")
	if err != nil {
		return nil, err
	}
	var sites []Site
	for _, d := range block {
		if d.name != "server" {
			continue
		}
		found, err := nginxServer(base, d.block)
		if err != nil {
			return nil, err
		}
		for _, site := range found {
			if site.Default && slices.ContainsFunc(sites, func(s Site) bool { return s.Default && s.Port == site.Port }) {
				return nil, d.fault("a duplicate default server for 0.0.0.0:%d", site.Port)
			}
		}
		sites = append(sites, found...)
	}
	return sites, nil
}

// nginxServer returns a site for each port of a server block.
func nginxServer(base Rule, block []directive) ([]Site, error) {
	rule, err := nginxRule(base, block, "listen", "server_name", "location")
	if err != nil {
		return nil, err
	}
	site := Site{Port: 80, Rule: rule}
	var sites []Site
	for _, d := range block {
		switch d.name {
		case "server_name":
			site.Names = append(site.Names, d.args...)
		case "location":
			location, err := nginxLocation(rule, d)
			if err != nil {
				return nil, err
			}
			if location.Pattern == "" && slices.ContainsFunc(site.Locations, func(other Rule) bool {
				return other.Prefix == location.Prefix && other.Exact == location.Exact
			}) {
				return nil, d.fault("duplicate location %q", location.Prefix)
			}
			site.Locations = append(site.Locations, location)
		case "listen":
			port, err := strconv.Atoi(d.args[0][strings.LastIndex(d.args[0], ":")+1:])
			if err != nil {
				return nil, d.fault(`invalid port in %q of the "listen" directive`, d.args[0])
			}
			if slices.Contains(d.args, "ssl") || strings.HasPrefix(d.args[0], "127.") {
				return nil, d.unmodelled()
			}
			if d.args[0][0] != '[' {
				sites = append(sites, Site{Port: port, Default: slices.Contains(d.args, "default_server")})
			}
		}
	}
	for i, at := range sites {
		sites[i] = site
		sites[i].Port, sites[i].Default = at.Port, at.Default
	}
	if sites == nil {
		sites = []Site{site}
	}
	return sites, nil
}

func nginxLocation(base Rule, d directive) (Rule, error) {
	base.Rewrites = nil
	switch name := d.args[len(d.args)-1]; {
	case d.args[0] == "~":
		base.Pattern = name
	case d.args[0] == "~*":
		base.Pattern = "(?i)" + name
	case strings.HasPrefix(d.args[0], "~"):
		return base, d.unmodelled()
	default:
		base.Prefix = name
		base.Exact = d.args[0] == "="
		base.Final = d.args[0] == "^~"
	}
	rule, err := nginxRule(base, d.block)
	if rule.Pattern != "" && (!isPattern(rule.Pattern) || rule.Alias != "" || rule.ProxyPath != "") {
		return rule, d.unmodelled()
	}
	return rule, err
}

// nginxRule applies a block's directives to what it inherits. nested names those that the caller reads.
func nginxRule(rule Rule, block []directive, nested ...string) (Rule, error) {
	for _, d := range block {
		single := d.name == "root" || d.name == "alias" || d.name == "proxy_pass"
		switch {
		case len(d.args) == 0 && (!d.isBlock || d.name == "location"), single && len(d.args) != 1:
			return rule, d.fault("invalid number of arguments in %q directive", d.name)
		case slices.Contains(nested, d.name) && (d.name == "server" || len(d.args) > 0):
		case slices.Contains([]string{"http", "server", "events", "listen", "server_name", "user", "worker_processes"}, d.name):
			return rule, d.fault("%q directive is not allowed here", d.name)
		case d.isBlock && !harmless(d.name), !rule.set(d):
			return rule, d.unmodelled()
		}
	}
	return rule, nil
}

// set reports whether the directive has a model.
func (r *Rule) set(d directive) bool {
	switch d.name {
	case "root":
		r.Root = d.args[0]
	case "alias":
		r.Alias = d.args[0]
	case "index":
		r.Index = d.args
	case "try_files":
		if last := d.args[len(d.args)-1]; strings.HasPrefix(last, "/") {
			r.Fallback = last
		}
	case "deny":
		r.Status = http.StatusForbidden
		return d.args[0] == "all"
	case "return":
		status, err := strconv.Atoi(d.args[0])
		r.Status = status
		r.Text = strings.Join(d.args[1:], " ")
		return err == nil
	case "rewrite":
		rewrite, ok := nginxRewrite(d.args)
		r.Rewrites = append(slices.Clip(r.Rewrites), rewrite)
		return ok && r.Status == 0
	case "proxy_pass":
		target, err := url.Parse(d.args[0])
		if err != nil || target.Hostname() != "localhost" && target.Hostname() != "127.0.0.1" {
			return false
		}
		r.Proxy, err = strconv.Atoi(target.Port())
		r.ProxyPath = target.Path
		return err == nil
	default:
		return harmless(d.name)
	}
	return true
}
