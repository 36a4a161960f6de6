package web

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
)

// Site is where a server can be reached.
type Site struct {
	// Listening is the address that was bound, which may be that of every interface.
	Listening netip.AddrPort
	TLS       bool
	// Public stands in for the machine's own addresses.
	Public *url.URL
}

// LocalURL is the address for a browser on the server's own machine.
func (s Site) LocalURL() string {
	address := s.Listening.Addr().Unmap()
	if address.IsUnspecified() {
		address = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return s.url(address)
}

// URLs lists the addresses for other machines, likeliest first. It looks afresh each time, since a laptop's address changes
// with its network. It is never empty.
func (s Site) URLs() []string {
	if s.Public != nil {
		return []string{s.Public.Scheme + "://" + s.Public.Host}
	}
	var urls []string
	if s.Listening.Addr().Unmap().IsUnspecified() {
		for _, address := range networkAddresses() {
			urls = append(urls, s.url(address))
		}
	}
	if len(urls) == 0 {
		return []string{s.LocalURL()}
	}
	return urls
}

func (s Site) url(address netip.Addr) string {
	scheme := "http://"
	if s.TLS {
		scheme = "https://"
	}
	return scheme + netip.AddrPortFrom(address, s.Listening.Port()).String()
}

// networkAddresses lists the IPv4 addresses of the connected interfaces. Those of a VPN come last. Before them come those
// in 172.16.0.0/12, which container bridges use more often than a room's network does.
func networkAddresses() []netip.Addr {
	var likely, bridges, tunnels []netip.Addr
	interfaces, _ := net.Interfaces() // Without them the caller offers the local address.
	for _, link := range interfaces {
		assigned, _ := link.Addrs()
		for _, each := range assigned {
			prefix, err := netip.ParsePrefix(each.String())
			address := prefix.Addr()
			if err != nil || link.Flags&net.FlagRunning == 0 || !address.Is4() || !address.IsGlobalUnicast() {
				continue
			}
			switch {
			case link.Flags&net.FlagPointToPoint != 0:
				tunnels = append(tunnels, address)
			case netip.MustParsePrefix("172.16.0.0/12").Contains(address):
				bridges = append(bridges, address)
			default:
				likely = append(likely, address)
			}
		}
	}
	return slices.Concat(likely, bridges, tunnels)
}
