package httpd

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
)

// Rewrite redirects the paths that match Pattern.
type Rewrite struct {
	Pattern string
	Target  string
	Status  int
}

// nginxRewrite reads the arguments of a rewrite. Only one that redirects the client has a model.
func nginxRewrite(args []string) (rewrite Rewrite, ok bool) {
	if len(args) < 2 || len(args) > 3 || !isPattern(args[0]) {
		return rewrite, false
	}
	rewrite = Rewrite{Pattern: args[0], Target: args[1], Status: http.StatusFound}
	switch strings.Join(args[2:], "") {
	case "permanent":
		rewrite.Status = http.StatusMovedPermanently
		return rewrite, true
	case "redirect":
		return rewrite, true
	case "", "last", "break":
		return rewrite, isURL(rewrite.Target)
	}
	return rewrite, false
}

func isURL(target string) bool {
	return strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://") || strings.HasPrefix(target, "$scheme")
}

func isPattern(text string) bool {
	_, err := regexp.Compile(text)
	return err == nil
}

// capture matches name against pattern, and fills in $1 to $9 in text.
func capture(pattern, name, text string) (filled string, matched bool) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return "", false
	}
	groups := compiled.FindStringSubmatch(name)
	var pairs []string
	for i := 1; i < min(len(groups), 10); i++ {
		pairs = append(pairs, "$"+strconv.Itoa(i), groups[i])
	}
	return strings.NewReplacer(pairs...).Replace(text), groups != nil
}

// rewritten is the answer of the first rewrite that matches. The query follows, unless the target ends in "?".
func (r Rule) rewritten(request httpmsg.Request, server string) (httpmsg.Response, bool) {
	for _, rewrite := range r.Rewrites {
		target, matched := capture(rewrite.Pattern, request.Path, rewrite.Target)
		if !matched {
			continue
		}
		target, dropsQuery := strings.CutSuffix(expand(target, request), "?")
		switch {
		case dropsQuery || request.Query == "":
		case strings.Contains(target, "?"):
			target += "&" + request.Query
		default:
			target += "?" + request.Query
		}
		return httpmsg.Redirect(rewrite.Status, target, server), true
	}
	return httpmsg.Response{}, false
}
