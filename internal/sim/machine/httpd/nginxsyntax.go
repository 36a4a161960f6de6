package httpd

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type directive struct {
	name    string
	args    []string
	block   []directive
	isBlock bool
	file    string
	line    int
}

func (d directive) fault(format string, args ...any) error {
	return fmt.Errorf("%s in %s:%d", fmt.Sprintf(format, args...), d.file, d.line)
}

func (d directive) unmodelled() error {
	words := append([]string{d.name}, d.args...)
	return Unmodelled(fmt.Sprintf("the nginx directive %q", strings.Join(words, " ")))
}

var nginxToken = regexp.MustCompile(`^(?:\s+|#[^\n]*|[{};]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s{};]+)`)

const maxNesting = 8

// readNginx parses a file, with those that it includes.
func readNginx(disk *vfs.FS, file string, depth int) ([]directive, error) {
	data, err := disk.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("open() %q failed (%s)", file, vfs.Reason(err))
	}
	parser := nginxParser{disk: disk, depth: depth, open: []directive{{}}, next: directive{file: file, line: 1}}
	for text := string(data); text != ""; {
		token := nginxToken.FindString(text)
		text = text[len(token):]
		if err := parser.take(token); err != nil {
			return nil, err
		}
	}
	if parser.next.name != "" || len(parser.open) > 1 {
		return nil, parser.next.fault(`unexpected end of file, expecting ";" or "}"`)
	}
	return parser.open[0].block, nil
}

type nginxParser struct {
	disk *vfs.FS
	// depth is how many includes led to the file.
	depth int
	// open holds the blocks that have yet to be closed. The first stands for the file.
	open []directive
	// next is the directive that is being read. It has no name until its first word.
	next directive
}

func (p *nginxParser) take(token string) error {
	p.next.line += strings.Count(token, "\n")
	last := len(p.open) - 1
	begun := p.next.name != ""
	switch {
	case strings.TrimSpace(token) == "" || token[0] == '#':
		return nil
	case token == "}" && (begun || last == 0), (token == ";" || token == "{") && !begun:
		return p.next.fault("unexpected %q", token)
	case p.depth+last > maxNesting:
		return p.next.fault("blocks and includes nest too deeply")
	case token == "{":
		p.next.isBlock = true
		p.open = append(p.open, p.next)
	case token == "}":
		p.open[last-1].block = append(p.open[last-1].block, p.open[last])
		p.open = p.open[:last]
	case token == ";":
		found, err := p.next.withIncludes(p.disk, p.depth)
		if err != nil {
			return err
		}
		p.open[last].block = append(p.open[last].block, found...)
	case begun:
		p.next.args = append(p.next.args, unquote(token))
		return nil
	default:
		p.next.name = token
		return nil
	}
	p.next = directive{file: p.next.file, line: p.next.line}
	return nil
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
