package addr_test

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

func TestAnAddressIsPrintedAsItWasRead(t *testing.T) {
	for _, text := range []string{
		"aws_instance.web",
		"aws_instance.Web-1[0]",
		`data.aws_ami.ubuntu["a\"b"]`,
		`module.app["x.y"].module.dns[1]`,
		`module.app["$${a}"].aws_instance.web`,
	} {
		target, err := addr.ParseTarget(text)
		if err != nil || target.String() != text || addr.Path(target.Module.Steps()) != target.Module {
			t.Errorf("%s came back as %s, %v", text, target, err)
		}
	}
}

func TestTheWordResourceMayOpenAnAddress(t *testing.T) {
	if got, err := addr.ParseInstance("resource.aws_instance.web"); err != nil || got.String() != "aws_instance.web" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatIsNoAddress(t *testing.T) {
	for _, text := range []string{"", "module", "module[0]", "aws_instance", "aws_instance.web.id", "a.b[0][1]", "a.b[c]"} {
		if target, err := addr.ParseTarget(text); err == nil {
			t.Errorf("%q was read as %s", text, target)
		}
	}
	if module, err := addr.ParseModule("aws_instance.web"); err == nil {
		t.Errorf("a resource was read as the module %q", module)
	}
}

func TestASourceIsCompleted(t *testing.T) {
	for source, want := range map[string]string{
		"aws":                    "registry.terraform.io/hashicorp/aws",
		"Acme/Cloud":             "registry.terraform.io/acme/cloud",
		"example.com/acme/cloud": "example.com/acme/cloud",
		"a/b/c/d":                "",
	} {
		if got, _ := addr.ParseSource(source); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
