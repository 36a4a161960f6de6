package shell

import "testing"

func TestIncomplete(t *testing.T) {
	for text, want := range map[string]bool{
		"echo a\n":                      false,
		"echo a \\\n":                   true,
		"echo 'a\n":                     true,
		"if true; then\n":               true,
		"fi\n":                          false,
		"cat <<< a\n":                   false,
		"cat <<EOF\n":                   true,
		"cat <<EOF\ntext\n":             true,
		"cat <<EOF\nEOF\n":              false,
		"cat <<'EOF' > a\ntext\n":       true,
		"cat <<'EOF' > a\ntext\nEOF\n":  false,
		"cat <<-EOF | wc\n\ta\n\tEOF\n": false,
		"cat <<A; cat <<B\nA\n":         true,
	} {
		if got := Incomplete(text); got != want {
			t.Errorf("Incomplete(%q) = %v", text, got)
		}
	}
}
