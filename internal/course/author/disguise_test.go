package author

import "testing"

func TestDisguisesChangeTheTextAndNotItsMeaning(t *testing.T) {
	const source = "# why\nlocals {\n  a = <<-EOT\n    x = {\n  EOT\n}\n\noutput \"o\" { value = local.a }\n"
	for name, test := range map[string]struct {
		change func([]byte) []byte
		want   string
	}{
		"reformat": {reformat, "# why\nlocals {\n    a=<<-EOT\n    x = {\n  EOT\n}\n\noutput \"o\" { value=local.a }\n"},
		"reorder":  {reorder, "output \"o\" { value = local.a }\n\n# why\nlocals {\n  a = <<-EOT\n    x = {\n  EOT\n}\n"},
	} {
		if got := string(test.change([]byte(source))); got != test.want {
			t.Errorf("%s gave\n%s", name, got)
		}
	}
	commented := string(comment([]byte(source)))
	if commented == source || withoutLayout(map[string]string{"a.tf": commented}) != withoutLayout(map[string]string{"a.tf": source}) {
		t.Errorf("comment gave\n%s", commented)
	}
}
