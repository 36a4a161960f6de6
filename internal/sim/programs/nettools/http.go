package nettools

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// roundTrip is how long a request takes, so that a loop with no sleep in it still lets time pass.
const roundTrip = 100 * time.Millisecond

const maxRedirects = 20

// transfer is one URL to fetch.
type transfer struct {
	method   string
	target   *url.URL
	header   http.Header
	body     string
	follow   bool
	patience time.Duration
	cookies  map[string]string
}

// result is how a transfer ended. words is set if there was no answer.
type result struct {
	machine.Response
	blocked *network.Blocked
	words   string
	port    int
}

func (t tools) fetch(p *shell.Process, job *transfer) result {
	for redirects := 0; ; redirects++ {
		if job.target.Scheme != "http" && job.target.Scheme != "https" {
			p.NotSimulated("the protocol %q", job.target.Scheme)
		}
		request := machine.NewRequest(job.method, job.target)
		maps.Copy(request.Header, job.header)
		request.Body = job.body
		request.Host = cmp.Or(job.header.Get("Host"), request.Host)
		for _, name := range slices.Sorted(maps.Keys(job.cookies)) {
			request.Header.Add("Cookie", name+"="+job.cookies[name])
		}
		response, blocked := t.Fetch(t.Source(p.Host), job.target, request)
		t.Sim.Sleep(roundTrip)
		if blocked != nil {
			return result{blocked: blocked, words: t.endure(blocked, job.patience), port: request.Port}
		}
		for _, line := range response.Header.Values("Set-Cookie") {
			if cookie, err := http.ParseSetCookie(line); err == nil && job.cookies != nil {
				job.cookies[cookie.Name] = cookie.Value
			}
		}
		next, err := job.target.Parse(response.Header.Get("Location"))
		if !job.follow || response.Status/100 != 3 || err != nil || redirects == maxRedirects {
			return result{Response: response}
		}
		job.target = next
	}
}

const curlOptions = "s|silent S|show-error f|fail fail-with-body L|location k|insecure v|verbose i|include I|head O|remote-name " +
	"o|output= X|request= H|header= d|data|data-raw|data-binary= json= T|upload-file= w|write-out= m|max-time= connect-timeout= " +
	"retry= retry-delay= retry-max-time= retry-connrefused retry-all-errors b|cookie= c|cookie-jar= u|user= A|user-agent= " +
	"url= output-dir= 4|ipv4 compressed no-progress-meter #|progress-bar g|globoff proto= tlsv1.2"

func (t tools) curl(p *shell.Process) int {
	options, ok := p.Options(curlOptions)
	if !ok {
		return 2
	}
	addresses := append(options.Values("url"), options.Operands...)
	if len(addresses) == 0 {
		p.Fail("(2) no URL specified")
		return 2
	}
	exit := 0
	for _, address := range addresses {
		c := curl{tools: t, p: p, options: options}
		exit = c.run(address)
	}
	return exit
}

type curl struct {
	tools
	p       *shell.Process
	options shell.Options
}

func (c curl) quiet() bool { return c.options.Has("s") && !c.options.Has("S") }

func (c curl) fail(exit int, format string, args ...any) int {
	if !c.quiet() {
		c.p.Fail("(%d) %s", exit, fmt.Sprintf(format, args...))
	}
	return exit
}

func (c curl) run(address string) int {
	target, ok := machine.ParseURL(address)
	if !ok {
		return c.fail(3, "URL rejected: %q has no host", address)
	}
	job, err := c.prepare(target)
	if err != nil {
		return c.fail(26, "Failed to read the data to send: %v", err)
	}
	outcome := c.persist(job)
	exit := c.deliver(job, outcome)
	c.writeOut(job, outcome)
	if jar := c.options.Value("c"); jar != "" {
		text := "# Netscape HTTP Cookie File\n"
		for _, name := range slices.Sorted(maps.Keys(job.cookies)) {
			text += fmt.Sprintf("%s\tFALSE\t/\tFALSE\t0\t%s\t%s\n", target.Hostname(), name, job.cookies[name])
		}
		_ = c.p.WriteOutput(jar, []byte(text)) // curl too says nothing of a jar that it cannot write
	}
	return exit
}

func (c curl) prepare(target *url.URL) (*transfer, error) {
	options := c.options
	job := &transfer{
		method: http.MethodGet, target: target, header: http.Header{}, follow: options.Has("L"), cookies: c.cookies(),
		patience: min(seconds(options.Value("m"), kernelPatience), seconds(options.Value("connect-timeout"), kernelPatience)),
	}
	pieces := append(slices.Clone(options.Values("d")), options.Values("json")...)
	if len(pieces) > 0 {
		job.method = http.MethodPost
	}
	if options.Has("T") {
		job.method = http.MethodPut
		pieces = []string{"@" + options.Value("T")}
	}
	for i, piece := range pieces {
		if file, ok := strings.CutPrefix(piece, "@"); ok {
			data, err := c.p.ReadInput(file)
			if err != nil {
				return nil, fmt.Errorf("%s: %s", file, vfs.Reason(err))
			}
			pieces[i] = string(data)
		}
	}
	if options.Has("I") {
		job.method = http.MethodHead
	}
	job.method = cmp.Or(options.Value("X"), job.method)
	job.body = strings.Join(pieces, "&")
	if options.Has("json") {
		job.header.Set("Content-Type", "application/json")
	}
	if options.Has("u") {
		job.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(options.Value("u"))))
	}
	for _, line := range options.Values("H") {
		name, value, _ := strings.Cut(line, ":")
		job.header.Set(name, strings.TrimSpace(value))
	}
	return job, nil
}

// cookies is nil unless an option turns them on.
func (c curl) cookies() map[string]string {
	if !c.options.Has("b") && !c.options.Has("c") {
		return nil
	}
	cookies := map[string]string{}
	given, _ := http.ParseCookie(c.options.Value("b")) // what has no = names a file
	for _, cookie := range given {
		cookies[cookie.Name] = cookie.Value
	}
	jar, _ := c.p.Files().ReadFile(c.p.Abs(c.options.Value("b"))) // a missing jar is an empty one
	for line := range strings.Lines(string(jar)) {
		if fields := strings.Fields(line); len(fields) == 7 {
			cookies[fields[5]] = fields[6]
		}
	}
	return cookies
}

// persist fetches, and tries again as the --retry options say.
func (c curl) persist(job *transfer) result {
	retries, _ := strconv.Atoi(c.options.Value("retry"))
	deadline := c.Sim.Elapsed() + seconds(c.options.Value("retry-max-time"), 1000*time.Hour)
	for backoff := time.Second; ; backoff, retries = min(2*backoff, 10*time.Minute), retries-1 {
		outcome := c.fetch(c.p, job)
		transient := slices.Contains([]int{408, 429, 500, 502, 503, 504}, outcome.Status)
		if blocked := outcome.blocked; blocked != nil {
			transient = blocked.Silent() || blocked.Link == network.Name || c.options.Has("retry-connrefused")
		}
		failed := outcome.blocked != nil || outcome.Status >= 400 && c.options.Has("f")
		again := transient || failed && c.options.Has("retry-all-errors")
		if !again || retries <= 0 || c.Sim.Elapsed() >= deadline || !c.Sim.Step() {
			return outcome
		}
		c.Sim.Sleep(seconds(c.options.Value("retry-delay"), backoff))
	}
}

func (c curl) deliver(job *transfer, outcome result) int {
	if outcome.blocked != nil {
		return c.refusal(job.target.Hostname(), outcome)
	}
	text := outcome.Body
	if c.options.Has("I") {
		text = ""
	}
	if c.options.Has("i") || c.options.Has("I") {
		text = head(outcome.Response) + text
	}
	if c.options.Has("v") {
		c.p.Errorf("%s", strings.TrimSpace(head(outcome.Response)))
	}
	file := cmp.Or(c.options.Value("o"), "-")
	if c.options.Has("O") {
		file = path.Base(job.target.Path)
	}
	if c.options.Has("output-dir") && file != "-" {
		file = path.Join(c.options.Value("output-dir"), file)
	}
	if outcome.Status < 400 || !c.options.Has("f") {
		if err := c.p.WriteOutput(file, []byte(text)); err != nil {
			return c.fail(23, "Failure writing output to %s: %s", file, vfs.Reason(err))
		}
	}
	if outcome.Status >= 400 && (c.options.Has("f") || c.options.Has("fail-with-body")) {
		return c.fail(22, "The requested URL returned error: %d", outcome.Status)
	}
	return 0
}

func (c curl) refusal(host string, outcome result) (exit int) {
	switch blocked := outcome.blocked; {
	case c.Sim.Halted() != nil:
		return 1
	case blocked.Link == network.Name:
		exit = c.fail(6, "Could not resolve host: %s", host)
	case blocked.Link == network.Certificate:
		exit = c.fail(35, "TLS connect error")
	case blocked.Silent():
		exit = c.fail(28, "Failed to connect to %s port %d: %s", host, outcome.port, outcome.words)
	default:
		exit = c.fail(7, "Failed to connect to %s port %d: %s", host, outcome.port, outcome.words)
	}
	if !c.quiet() {
		explain(c.p, outcome.blocked)
	}
	return exit
}

func head(response machine.Response) string {
	var text strings.Builder
	fmt.Fprintf(&text, "HTTP/1.1 %d %s\r\n", response.Status, http.StatusText(response.Status))
	if response.Server != "" {
		fmt.Fprintf(&text, "Server: %s\r\n", response.Server)
	}
	_ = response.Header.Write(&text) // a builder cannot fail
	fmt.Fprintf(&text, "Content-Length: %d\r\n\r\n", len(response.Body))
	return text.String()
}

func (c curl) writeOut(job *transfer, outcome result) {
	status := fmt.Sprintf("%03d", outcome.Status)
	text := strings.NewReplacer("%{http_code}", status, "%{response_code}", status, "%{url_effective}", job.target.String(),
		"%{redirect_url}", outcome.Header.Get("Location"), "%{size_download}", strconv.Itoa(len(outcome.Body)),
		`\n`, "\n", `\t`, "\t").Replace(c.options.Value("w"))
	if _, variable, unknown := strings.Cut(text, "%{"); unknown {
		variable, _, _ = strings.Cut(variable, "}")
		c.p.NotSimulated("the --write-out variable %q of curl", variable)
		return
	}
	c.p.Printf("%s", text)
}

func (t tools) wget(p *shell.Process) int {
	p.Args = slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "-nv" })
	options, ok := p.Options("q|quiet no-verbose O|output-document= P|directory-prefix= T|timeout= t|tries= header= post-data= spider no-check-certificate")
	if !ok {
		return 2
	}
	target, ok := machine.ParseURL(strings.Join(options.Operands, " "))
	if !ok {
		return p.Fail("give one URL")
	}
	job := &transfer{method: http.MethodGet, target: target, header: http.Header{}, follow: true, patience: seconds(options.Value("T"), kernelPatience)}
	if options.Has("post-data") {
		job.method = http.MethodPost
		job.body = options.Value("post-data")
	}
	for _, line := range options.Values("header") {
		name, value, _ := strings.Cut(line, ":")
		job.header.Set(name, strings.TrimSpace(value))
	}
	fail := func(exit int, format string, args ...any) int {
		if !options.Has("q") {
			p.Fail(format, args...)
		}
		return exit
	}
	_, name := path.Split(target.Path)
	file := cmp.Or(options.Value("O"), path.Join(options.Value("P"), cmp.Or(name, "index.html")))
	switch outcome := t.fetch(p, job); {
	case outcome.blocked != nil:
		return fail(4, "connecting to %s failed: %s.\n%s", target.Host, outcome.words, outcome.blocked.Explain())
	case outcome.Status >= 400:
		return fail(8, "ERROR %d: %s.", outcome.Status, http.StatusText(outcome.Status))
	case !options.Has("spider"):
		if err := p.WriteOutput(file, []byte(outcome.Body)); err != nil {
			return fail(3, "%s: %s", file, vfs.Reason(err))
		}
	}
	return 0
}
