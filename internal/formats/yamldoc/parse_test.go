package yamldoc

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// eachReader runs a check on Parse, and on goccy's path alone, which the scanner would otherwise hide.
func eachReader(t *testing.T, name, text string, check func(t *testing.T, root *Node, problems []*Error)) {
	t.Run(name, func(t *testing.T) {
		root, problems := Parse([]byte(text))
		check(t, root, problems)
		if decoded, err := decode([]byte(text)); err == nil {
			root, problems = parseGeneral(decoded)
			check(t, root, problems)
		}
	})
}

func TestReadsWhatGoccyMisreads(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"byte order mark", "\uFEFFid: x", `(id@1:1="x")`},
		{"byte order mark before a comment", "\uFEFF# c\nid: x", `(id@2:1="x")`},
		{"UTF-16", "\xFF\xFEa\x00:\x00 \x00b\x00", `(a@1:1="b")`},
		{"CRLF after comments", "# c\r\n# d\r\na: b\r\n", `(a@3:1="b")`},
		{"CRLF in quoted text", "a: \"b\r\n  c\"\r\n", `(a@1:1="b c")`},
		{"line of tabs", "a: b\n\t\nc: d\n", `(a@1:1="b")(c@3:1="d")`},
		{"tab in a plain scalar", "a: p\tq", `(a@1:1="p\tq")`},
		{"spaces after a value", "a:\n- b   \n", `(a@1:1(@2:3="b"))`},
		{"empty list item", "inputs:\n-\noutputs: x", `(inputs@1:1(@2:2))(outputs@3:1="x")`},
		{"colon in a flow item", "a: {t: [pii:email]}", `(a@1:1(t@1:5(@1:9="pii:email")))`},
		{"numbers as typed", "a: 1.10\nb: 010\nc: 1_000", `(a@1:1="1.10")(b@2:1="010")(c@3:1="1_000")`},
		{"own key beats a merge", "a: 1\n<<: {a: 2}", `(a@1:1="1")`},
		{"earliest merge wins", "<<: [{a: 1}, {a: 2}]", `(a@1:7="1")`},
		{"directive", "%YAML 1.1\n---\na: b", `(a@3:1="b")`},
	} {
		eachReader(t, c.name, c.text, func(t *testing.T, root *Node, problems []*Error) {
			var got string
			for child := range root.All {
				got += "(" + dump(child) + ")"
			}
			if got != c.want || problems != nil {
				t.Errorf("got %s %v, want %s", got, problems, c.want)
			}
		})
	}
}

func TestTypesScalarsAsYAML11(t *testing.T) {
	eachReader(t, "list", "a: [yes, off, 1e3, 010, 1_000, 'no', 2024-01-31]", func(t *testing.T, root *Node, _ []*Error) {
		list, want := root.Get("a"), []any{true, false, 1000.0, int64(8), int64(1000), "no", "2024-01-31"}
		if got := list.Value(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, want %#v", got, want)
		}
		if !list.Children[len(want)-1].IsDate() {
			t.Error("the date is not taken for one")
		}
	})
}

func TestRefusesWhatGoccyMishandles(t *testing.T) {
	var bomb, wide strings.Builder
	bomb.WriteString("a0: &a0 [x]\n")
	for i := range 12 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [%sx]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for i := range maxKeys + 1 {
		fmt.Fprintf(&wide, "k%d: v\n", i)
	}
	for _, c := range []struct {
		name, text string
		line       int
		reason     string
	}{
		{"Latin-1", "a: b\nc: \xE9", 2, "not valid"},
		{"NUL", "a\x00: b", 1, "NUL"},
		{"repeated key", "a: 1\na: 2", 2, "repeated"},
		{"unknown tag", "a: !t x", 1, "tag"},
		{"undefined alias", "a: *x", 1, "no anchor"},
		{"cyclic alias", "a: &x [*x]", 1, "own anchor"},
		{"alias bomb", bomb.String(), 7, "nodes"},
		{"second document", "a: b\n---\nc: d", 3, "second"},
		{"document after an empty one", "a: b\n---\n---\nc: d", 4, "second"},
		{"empty file", "", 1, "empty"},
		{"many keys", wide.String(), maxKeys + 1, "keys"},
		{"deep nesting", "a: " + strings.Repeat("[", 100_000), 1, "deeper"},
	} {
		eachReader(t, c.name, c.text, func(t *testing.T, _ *Node, problems []*Error) {
			if len(problems) != 1 || problems[0].Line != c.line || !strings.Contains(problems[0].Reason, c.reason) {
				t.Errorf("got %v, want %q on line %d", problems, c.reason, c.line)
			}
		})
	}
}
