package web_test

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/web"
)

func TestASitesAddresses(t *testing.T) {
	bound := web.Site{Listening: netip.MustParseAddrPort("192.0.2.7:8443"), TLS: true}
	equal(t, "https://192.0.2.7:8443", bound.LocalURL())
	equal(t, []string{"https://192.0.2.7:8443"}, bound.URLs())

	everywhere := web.Site{Listening: netip.MustParseAddrPort("[::]:8080")}
	equal(t, "http://127.0.0.1:8080", everywhere.LocalURL())
	equal(t, true, len(everywhere.URLs()) > 0)
	for _, address := range everywhere.URLs() {
		parsed := netip.MustParseAddrPort(strings.TrimPrefix(address, "http://"))
		if !parsed.Addr().Is4() || parsed.Addr().IsUnspecified() || parsed.Port() != 8080 {
			t.Errorf("%s is offered", address)
		}
	}

	everywhere.Public = sure(url.Parse("https://dojo.example.test/"))
	equal(t, []string{"https://dojo.example.test"}, everywhere.URLs())
}
