package traffic

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
)

const (
	balancerName = "awselb/2.0"
	groupCookie  = "AWSALBTG"
	targetCookie = "AWSALB"
)

type weight struct {
	arn string
	// share is the group's part of the requests.
	share float64
}

// weights lists the target groups that an action forwards to.
func weights(action aws.Attrs) []weight {
	groups := action.Block("forward").Blocks("target_group")
	if arn := action.String("target_group_arn"); arn != "" && len(groups) < 2 {
		return []weight{{arn, 1}}
	}
	all := make([]weight, len(groups))
	total := 0.0
	for i, group := range groups {
		all[i] = weight{group.String("arn"), float64(intOr(group, "weight", 1))}
		total += all[i].share
	}
	for i := range all {
		all[i].share /= max(total, 1)
	}
	return all
}

// decision is what a listener does with a request: answer it itself, or forward it.
type decision struct {
	answer httpmsg.Response
	groups []weight
	// sticky is how long a client stays with one group, or 0.
	sticky time.Duration
}

func (t *Traffic) decide(balancer *aws.Object, request machine.Request) (decision, *network.Blocked) {
	if kind := cmp.Or(balancer.Attrs.String("load_balancer_type"), "application"); kind != "application" {
		t.sim.NotSimulated("requests to a %s load balancer", kind)
	}
	listener := t.fleet.Listener(balancer, request.Port)
	switch secure := listener.Attrs.String("protocol") == "HTTPS"; {
	case request.Secure && !secure:
		return decision{}, network.Block(network.Certificate, "the listener on port %d speaks HTTP, not HTTPS", request.Port)
	case secure && !request.Secure:
		return decision{answer: httpmsg.Page(http.StatusBadRequest, balancerName)}, nil
	}
	actions := listener.Attrs.Blocks("default_action")
	rules := t.cloud.Where("aws_lb_listener_rule", "listener_arn", listener.Attrs.String("arn"))
	slices.SortStableFunc(rules, func(a, b *aws.Object) int { return cmp.Compare(a.Attrs.Int("priority"), b.Attrs.Int("priority")) })
	for _, rule := range rules {
		if !slices.ContainsFunc(rule.Attrs.Blocks("condition"), func(c aws.Attrs) bool { return !t.holds(c, request) }) {
			actions = rule.Attrs.Blocks("action")
			break
		}
	}
	if len(actions) != 1 {
		t.sim.NotSimulated("a listener rule with more than one action")
		return decision{answer: httpmsg.Page(http.StatusInternalServerError, balancerName)}, nil
	}
	return act(actions[0], request), nil
}

func act(action aws.Attrs, request machine.Request) decision {
	switch action.String("type") {
	case "fixed-response":
		fixed := action.Block("fixed_response")
		return decision{answer: httpmsg.Response{Status: fixed.Int("status_code"), Body: fixed.String("message_body"), Server: balancerName}}
	case "redirect":
		to := action.Block("redirect")
		part := func(name, otherwise string) string { return cmp.Or(to.String(name), otherwise) }
		location := strings.ToLower(part("protocol", "#{protocol}")) + "://" + part("host", "#{host}") + ":" + part("port", "#{port}") +
			part("path", "/#{path}") + "?" + part("query", "#{query}")
		location = strings.NewReplacer("#{protocol}", map[bool]string{false: "http", true: "https"}[request.Secure], "#{host}", request.Host,
			"#{port}", strconv.Itoa(request.Port), "#{path}", request.Path[1:], "#{query}", request.Query).Replace(location)
		status, _ := strconv.Atoi(strings.TrimPrefix(to.String("status_code"), "HTTP_"))
		return decision{answer: httpmsg.Redirect(status, strings.TrimSuffix(location, "?"), balancerName)}
	}
	forward := decision{groups: weights(action)}
	if !slices.ContainsFunc(forward.groups, func(w weight) bool { return w.share > 0 }) {
		return decision{answer: httpmsg.Page(http.StatusServiceUnavailable, balancerName)}
	}
	if stickiness := action.Block("forward").Block("stickiness"); stickiness.Bool("enabled") {
		forward.sticky = inSeconds(stickiness.Int("duration"))
	}
	return forward
}

// holds reports whether a request meets a rule's condition.
func (t *Traffic) holds(condition aws.Attrs, request machine.Request) bool {
	header := condition.Block("http_header")
	subjects := [][2]string{
		{"path_pattern", request.Path}, {"host_header", request.Host}, {"http_request_method", request.Method},
		{"http_header", request.Header.Get(header.String("http_header_name"))},
	}
	for _, subject := range subjects {
		if patterns := condition.Block(subject[0]).Strings("values"); len(patterns) > 0 {
			return slices.ContainsFunc(patterns, func(pattern string) bool { return wildcard(pattern, subject[1], subject[0] != "path_pattern") })
		}
	}
	pairs := condition.Blocks("query_string")
	if len(pairs) == 0 {
		t.sim.NotSimulated("a listener rule on a source address or a regular expression")
	}
	return slices.ContainsFunc(pairs, func(pair aws.Attrs) bool {
		return wildcard("*&"+cmp.Or(pair.String("key"), "*")+"="+pair.String("value")+"&*", "&"+request.Query+"&", true)
	})
}

// wildcard matches as listener rules do: * and ? stand for any characters, slashes too.
func wildcard(pattern, text string, anyCase bool) bool {
	if anyCase {
		pattern = strings.ToLower(pattern)
		text = strings.ToLower(text)
	}
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	matched, _ := regexp.MatchString("^"+strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))+"$", text)
	return matched
}

// forward passes a request to a target. The load balancer answers for one that does not.
func (t *Traffic) forward(p *pool, target *Target, request machine.Request) machine.Response {
	request.Port = target.Port
	response, blocked := t.ask(p, t.instanceOf(target), request)
	switch {
	case blocked == nil:
	case blocked.Silent():
		response.Response = explained(http.StatusGatewayTimeout, blocked.Reason)
	default:
		response.Response = explained(http.StatusBadGateway, blocked.Reason)
	}
	return response
}

// explained is the load balancer's error page, with the cause in a header that only the lab sends.
func explained(status int, reason string) httpmsg.Response {
	page := httpmsg.Page(status, balancerName)
	page.Header = http.Header{"X-Lab-Reason": {reason}}
	return page
}

// balance answers one request, as from curl.
func (t *Traffic) balance(balancer *aws.Object, request machine.Request) (machine.Response, *network.Blocked) {
	var response machine.Response
	decided, blocked := t.decide(balancer, request)
	response.Response = decided.answer
	if blocked != nil || decided.groups == nil {
		return response, blocked
	}
	now := t.sim.Elapsed()
	t.probe(now, now)
	t.Turn++
	cookies := http.Header{}
	chosen, within := network.Pick(machine.Spread(t.Turn), len(decided.groups), func(i int) float64 { return decided.groups[i].share })
	pinned := t.cookie(request, groupCookie)
	if at := slices.IndexFunc(decided.groups, func(w weight) bool { return cookieName(w.arn) == pinned }); at >= 0 && decided.sticky > 0 {
		chosen = at
	} else if decided.sticky > 0 {
		t.setCookie(cookies, groupCookie, cookieName(decided.groups[chosen].arn), decided.sticky)
	}
	p := t.pool(decided.groups[chosen].arn)
	targets := t.eligible(p)
	if len(targets) == 0 {
		response.Response = explained(http.StatusServiceUnavailable, p.label+" has no target in use")
		return response, nil
	}
	at := min(int(within*float64(len(targets))), len(targets)-1)
	if len(decided.groups) == 1 {
		at = t.Turn % len(targets)
	}
	if p.sticky > 0 {
		if held := slices.IndexFunc(targets, func(target *Target) bool { return target.ID == t.cookie(request, targetCookie) }); held >= 0 {
			at = held
		}
		t.setCookie(cookies, targetCookie, targets[at].ID, p.sticky)
	}
	response = t.forward(p, targets[at], request)
	if response.Header == nil {
		response.Header = http.Header{}
	}
	response.Header["Set-Cookie"] = cookies["Set-Cookie"]
	return response, nil
}

func cookieName(arn string) string { return arn[strings.LastIndex(arn, "/")+1:] }

func (t *Traffic) setCookie(header http.Header, name, value string, lifetime time.Duration) {
	header.Add("Set-Cookie", fmt.Sprintf("%s=%s~%d; Path=/", name, value, (t.sim.Elapsed()+lifetime).Milliseconds()))
}

// cookie returns what a stickiness cookie names, or "" if it is missing or has run out.
func (t *Traffic) cookie(request machine.Request, name string) string {
	cookie, err := (&http.Request{Header: request.Header}).Cookie(name)
	if err != nil {
		return ""
	}
	value, expiry, _ := strings.Cut(cookie.Value, "~")
	if until, _ := strconv.ParseInt(expiry, 10, 64); until <= t.sim.Elapsed().Milliseconds() {
		return ""
	}
	return value
}
