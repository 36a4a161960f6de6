package lang_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/dev/fixture"
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func evaluate(t *testing.T, text string) (cty.Value, hcl.Diagnostics, *sim.Sim) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	host := lang.Host{Sim: sim.New(sim.State{}), Files: vfs.New(), Dir: "/"}
	value, diags := expr.Value(lang.Context(host).NewChild())
	return value, lang.Reword(diags), host.Sim
}

func TestEveryFunctionHasARecordedCase(t *testing.T) {
	called := map[string]bool{}
	for _, name := range fixture.Glob(t, "../../../dev/reference/testdata/*.txtar") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range regexp.MustCompile(`(\w+)\(`).FindAllSubmatch(text, -1) {
			called[string(call[1])] = true
		}
	}
	for name := range lang.Functions() {
		if !called[strings.TrimPrefix(name, "core::")] {
			t.Errorf("no case calls %s", name)
		}
	}
}

func TestAnUnknownFunctionGetsTheNearestName(t *testing.T) {
	for call, want := range map[string]string{
		"lengt([1])":       `There is no function named "lengt". Did you mean "length"?`,
		"core::lengt([1])": `There is no function named "core::lengt". Did you mean "core::length"?`,
		"templatefle()":    `There is no function named "templatefle". Did you mean "templatefile"?`,
		"mix(1)":           `There is no function named "mix". Did you mean "max"?`,
		"frobnicate()":     `There is no function named "frobnicate".`,
	} {
		if _, diags, _ := evaluate(t, call); len(diags) != 1 || diags[0].Detail != want {
			t.Errorf("%s: %v", call, diags)
		}
	}
}

func TestRSADecrypt(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	// PKCS #1 v1.5 by hand, since Go has deprecated its own: 0, 2, bytes that are not zero, 0, the message.
	const message = "hello"
	padded := "\x00\x02" + strings.Repeat("p", key.Size()-len(message)-3) + "\x00" + message
	number := new(big.Int).SetBytes([]byte(padded))
	number.Exp(number, big.NewInt(int64(key.E)), key.N)
	ciphertext := base64.StdEncoding.EncodeToString(number.FillBytes(make([]byte, key.Size())))
	private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	got, diags, _ := evaluate(t, fmt.Sprintf("rsadecrypt(%q, %q)", ciphertext, private))
	if !got.RawEquals(cty.StringVal(message)) {
		t.Errorf("got %#v, %v", got, diags)
	}
}

func TestErrorsKeepSecretsAndStacksOut(t *testing.T) {
	for _, text := range []string{
		`tonumber(sensitive("s3cret"))`,
		`lookup({}, sensitive("s3cret"))`,
		`base64decode(sensitive("s3cret"))`,
		`sum([1/0, -1/0])`,
	} {
		_, diags, _ := evaluate(t, text)
		if !diags.HasErrors() || regexp.MustCompile(`s3cret|goroutine|\.go:`).MatchString(diags.Error()) {
			t.Errorf("%s: %v", text, diags)
		}
	}
}

func TestHugeCallsHaltEvenInsideTry(t *testing.T) {
	for _, text := range []string{
		`setproduct(range(1000), range(1000), range(1000))`,
		`format("%100000000s", "a")`, `indent(100000000, "a\nb")`,
	} {
		if _, _, run := evaluate(t, "try("+text+", 0)"); run.Halted() == nil {
			t.Errorf("%s went through", text)
		}
	}
}

func TestScreen(t *testing.T) {
	for source, want := range map[string]string{
		"a = " + strings.Repeat("[", 60_000):           "nesting more than 100 deep",
		"a = " + strings.Repeat("!", 300_000) + "true": "more than 1000 operators",
		"a = (1" + strings.Repeat("\n+1", 5_000) + ")": "more than 1000 operators",
		"a = b" + strings.Repeat("[*]", 5_000):         "more than 1000 operators",
		`a = "` + strings.Repeat("%{if true}", 500):    "nesting more than 100 deep",
		"a = 1e10000000":                         "exponent",
		strings.Repeat("#", lang.MaxFileBytes+1): "more than 1024 KiB",
		"a = \u201cweb\u201d":                    "a curly opening quote (U+201C)",
		"a = \"web\u201d\nb = 1\n":               "a curly closing quote (U+201D)",
		"a =\u00a01":                             "a no-break space (U+00A0)",
		"a = \"\u201cquoted\u201d\u00a0text\" # it\u2019s fine\n":   "",
		strings.Repeat("a = 1 + 1\n", 2_000) + "b = [[1], [1e3]]\n": "",
	} {
		diags := lang.Screen("main.tf", []byte(source))
		got := ""
		if len(diags) > 0 {
			got = diags[0].Detail
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%.30q: got %v, want %q", source, diags, want)
		}
	}
	if len(lang.Screen("main.tf.json", []byte(strings.Repeat("[", 1_000)))) == 0 {
		t.Error("deep JSON went through")
	}
}

func TestWrongArgumentsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		`coalesce([], "a")`:                                "the same type",
		`index("a", "a")`:                                  "must be a list or tuple",
		`lookup({}, "a", 1, 2)`:                            "at most one default",
		`matchkeys(["a"], [["a"]], ["a"])`:                 "the same type",
		`matchkeys(["a"], ["a", "b"], ["a"])`:              "the same length",
		`one(tolist([1, 2]))`:                              "no element or one",
		`transpose({ a = [null] })`:                        "no null",
		`sum("a")`:                                         "tuple of numbers",
		`sum(["a"])`:                                       "tuple of numbers",
		`textencodebase64("a", "none")`:                    "not an IANA encoding name",
		`textdecodebase64("/w==", "UTF-8")`:                "not valid UTF-8",
		`file("/")`:                                        "cannot read",
		`fileset("/", "[")`:                                "not a valid glob",
		`cidrhost("10.0.0.0/8", 1.5)`:                      "not a whole number",
		`cidrsubnets("10.0.0.0/8", 0)`:                     "from 1 to 32 bits",
		`[for t in [1] : templatestring(t, {})]`:           "must be a string",
		`[for t in ["a"] : templatestring(t, [])]`:         "must be a map",
		`[for t in ["a"] : templatestring(t, { 1 = 1 })]`:  "cannot name a template variable",
		`[for t in ["$${var.a}"] : templatestring(t, {})]`: "sees only the map",
	} {
		if _, diags, _ := evaluate(t, text); !diags.HasErrors() || !strings.Contains(diags.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, diags, want)
		}
	}
}

// Before an apply, timestamp() is unknown.
func TestWhatAnUnknownArgumentLeavesOpen(t *testing.T) {
	unknown := cty.DynamicVal
	for text, want := range map[string]cty.Value{
		`anytrue([timestamp() == "a", true])`:                 cty.True,
		`anytrue([timestamp() == "a", false])`:                unknown,
		`alltrue([timestamp() == "a", true])`:                 unknown,
		`index([timestamp(), "a"], "a")`:                      unknown,
		`lookup(tomap({ a = "b", c = timestamp() }), "a")`:    cty.StringVal("b"),
		`matchkeys(["a"], [timestamp()], ["b"])`:              unknown,
		`one(toset([timestamp(), "a"]))`:                      unknown,
		`transpose({ a = [timestamp()] })`:                    unknown,
		`[for t in [timestamp()] : templatestring(t, {})][0]`: unknown,
	} {
		got, diags, _ := evaluate(t, text)
		if !got.IsKnown() {
			got = unknown
		}
		if diags.HasErrors() || !got.RawEquals(want) {
			t.Errorf("%s: got %#v, %v", text, got, diags)
		}
	}
}
