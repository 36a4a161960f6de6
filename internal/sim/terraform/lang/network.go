package lang

import (
	"fmt"
	"math/big"
	"net"
	"net/netip"
	"regexp"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func networkFunctions() table {
	prefix := param("prefix", cty.String)
	newBits := param("newbits", cty.Number)
	return table{
		"cidrhost":    returning(cty.String, cidrHost, prefix, param("hostnum", cty.Number)),
		"cidrnetmask": onText(cidrNetmask, "prefix"),
		"cidrsubnet":  returning(cty.String, cidrSubnet, prefix, newBits, param("netnum", cty.Number)),
		"cidrsubnets": function.New(&function.Spec{
			Params: []function.Parameter{prefix}, VarParam: new(newBits),
			Type: function.StaticReturnType(cty.List(cty.String)), RefineResult: notNull, Impl: cidrSubnets,
		}),
	}
}

type network struct{ netip.Prefix }

// Terraform reads 010 as ten, where Go refuses it.
var leadingZeros = regexp.MustCompile(`(^|[./])0+(\d)`)

func parseNetwork(text string) (network, error) {
	prefix, err := netip.ParsePrefix(leadingZeros.ReplaceAllString(text, "$1$2"))
	if err != nil {
		return network{}, fmt.Errorf("%q is not a CIDR block, such as 10.0.0.0/16", text)
	}
	return network{prefix.Masked()}, nil
}

func (n network) hostBits() int { return n.Addr().BitLen() - n.Bits() }

func (n network) at(offset *big.Int) netip.Addr {
	raw := n.Addr().AsSlice()
	number := new(big.Int).SetBytes(raw)
	number.Add(number, offset)
	addr, _ := netip.AddrFromSlice(number.FillBytes(raw))
	return addr
}

func powerOfTwo(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }

func wholeNumber(value cty.Value) (*big.Int, error) {
	if !value.AsBigFloat().IsInt() || value.AsBigFloat().MantExp(nil) > 129 {
		return nil, fmt.Errorf("%s is not a whole number that fits an address", value.AsBigFloat().Text('g', 10))
	}
	number, _ := value.AsBigFloat().Int(nil)
	return number, nil
}

func (n network) extraBits(value cty.Value) (int, error) {
	bits, err := wholeNumber(value)
	if err != nil {
		return 0, err
	}
	if bits.Sign() < 0 || bits.Cmp(big.NewInt(int64(n.hostBits()))) > 0 {
		return 0, fmt.Errorf("a /%d network has no room for %s more bits", n.Bits(), bits)
	}
	return int(bits.Int64()), nil
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	base, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	host, err := wholeNumber(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	size := powerOfTwo(base.hostBits())
	offset := host
	if host.Sign() < 0 {
		offset = new(big.Int).Add(host, size)
	}
	if offset.Sign() < 0 || offset.Cmp(size) >= 0 {
		return cty.NilVal, fmt.Errorf("a /%d network has no host number %s", base.Bits(), host)
	}
	return cty.StringVal(base.at(offset).String()), nil
}

func cidrNetmask(args ...string) (string, error) {
	base, err := parseNetwork(args[0])
	if err != nil {
		return "", err
	}
	if !base.Addr().Is4() {
		return "", fmt.Errorf("only IPv4 networks have a netmask, and %s is IPv6", base)
	}
	return net.IP(net.CIDRMask(base.Bits(), 32)).String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	base, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	bits, err := base.extraBits(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	number, err := wholeNumber(args[2])
	if err != nil {
		return cty.NilVal, err
	}
	if number.Sign() < 0 || number.Cmp(powerOfTwo(bits)) >= 0 {
		return cty.NilVal, fmt.Errorf(
			"%d more bits make %s subnets, so there is none with the number %s", bits, powerOfTwo(bits), number)
	}
	offset := new(big.Int).Lsh(number, uint(base.hostBits()-bits))
	start := base.at(offset)
	return cty.StringVal(netip.PrefixFrom(start, base.Bits()+bits).String()), nil
}

func cidrSubnets(args []cty.Value, _ cty.Type) (cty.Value, error) {
	base, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	var subnets []string
	next := new(big.Int)
	for i, arg := range args[1:] {
		bits, err := base.extraBits(arg)
		if err != nil {
			return cty.NilVal, function.NewArgError(i+1, err)
		}
		if bits < 1 || bits > 32 {
			return cty.NilVal, function.NewArgErrorf(i+1, "each subnet must add from 1 to 32 bits")
		}
		size := powerOfTwo(base.hostBits() - bits)
		gap := new(big.Int).Neg(next)
		gap.Mod(gap, size) // up to the subnet's own boundary
		next.Add(next, gap)
		if next.Cmp(powerOfTwo(base.hostBits())) >= 0 {
			return cty.NilVal, function.NewArgErrorf(i+1,
				"%s has no room left for a /%d subnet", base, base.Bits()+bits)
		}
		subnets = append(subnets, netip.PrefixFrom(base.at(next), base.Bits()+bits).String())
		next.Add(next, size)
	}
	return stringList(subnets), nil
}
