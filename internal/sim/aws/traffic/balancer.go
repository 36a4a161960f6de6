package traffic

import (
	"fmt"
	"net/http"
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

// forward passes a request to a target. The load balancer answers for one that does not.
func (t *Traffic) forward(tg *targetGroup, target *Target, request machine.Request) machine.Response {
	request.Port = target.Port
	response, blocked := t.sendToInstance(tg, t.instanceOf(target), request)
	switch {
	case blocked == nil:
	case blocked.Silent():
		response.Response = errorPage(http.StatusGatewayTimeout, blocked.Reason)
	default:
		response.Response = errorPage(http.StatusBadGateway, blocked.Reason)
	}
	return response
}

// errorPage is the load balancer's error page, with the cause in a header that only the lab sends.
func errorPage(status int, reason string) httpmsg.Response {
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
	if decided.sticky > 0 {
		pinned := t.cookie(request, groupCookie)
		if held := slices.IndexFunc(decided.groups, func(w weight) bool { return groupID(w.arn) == pinned }); held >= 0 {
			chosen = held
		} else {
			t.setCookie(cookies, groupCookie, groupID(decided.groups[chosen].arn), decided.sticky)
		}
	}
	tg := t.targetGroup(decided.groups[chosen].arn)
	targets := t.eligible(tg)
	if len(targets) == 0 {
		response.Response = errorPage(http.StatusServiceUnavailable, tg.label+" has no target in use")
		return response, nil
	}
	at := min(int(within*float64(len(targets))), len(targets)-1)
	if len(decided.groups) == 1 {
		at = t.Turn % len(targets)
	}
	if tg.sticky > 0 {
		pinned := t.cookie(request, targetCookie)
		if held := slices.IndexFunc(targets, func(target *Target) bool { return target.ID == pinned }); held >= 0 {
			at = held
		}
		t.setCookie(cookies, targetCookie, targets[at].ID, tg.sticky)
	}
	response = t.forward(tg, targets[at], request)
	if response.Header == nil {
		response.Header = http.Header{}
	}
	response.Header["Set-Cookie"] = cookies["Set-Cookie"]
	return response, nil
}

// groupID is the end of a target group's ARN.
func groupID(arn string) string { return arn[strings.LastIndex(arn, "/")+1:] }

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
