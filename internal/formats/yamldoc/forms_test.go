package yamldoc

import (
	"strings"
	"testing"
)

// forms holds YAML as dumpers and people write it, with the place and the value of each node.
var forms = []struct{ name, text, want string }{
	{"wrapped after a key", "a: one\n  two\n\n  - three # c\nb: c", `(a@1:1="one two\n- three")(b@5:1="c")`},
	{"wrapped in quotes", "a: 'one  \n  it''s\n\n  # two'", `(a@1:1="one it's\n# two")`},
	{"escaped line break", "a: \"one \\\n  \\ two\\t\n  x\"", `(a@1:1="one  two\t x")`},
	{"escapes", `a: "\0\a\b\e\f\n\r\v\N\_\L\P\xe9\U0001F600"`, `(a@1:1="\x00\a\b\x1b\f\n\r\v\u0085\u00a0\u2028\u2029é😀")`},
	{"brackets closed at the margin", "a: [\nb, # c\n]\nd: e", `(a@1:1(@2:1="b"))(d@4:1="e")`},
	{"keys", "a b: 1\n\"c: d\" : 2\n-e:f: 3\n~: 4", `(a b@1:1="1")(c: d@2:1="2")(-e:f@3:1="3")(~@4:1="4")`},
	{"explicit keys", "? a\n  b\n: - c\n? |-\n  d\n? e\n: f: g", `(a b@1:3(@3:5="c"))(d@4:3)(e@6:3(f@7:3="g"))`},
	{"pairs in a list", "a: [b: c, ? d, 'e':f]", `(a@1:1(@1:5(b@1:5="c"))(@1:11(d@1:13))(@1:16(e@1:16="f")))`},
	{"anchor on a key", "&k a: b\nc: *k", `(a@1:4="b")(c@2:1="a")`},
	{"anchor on nothing", "a: &x\nb: *x", `(a@1:1)(b@2:1)`},
	{"quoted merge key", "'<<': {a: b}", `(<<@1:1(a@1:8="b"))`},
	{"tag in full", "a: !<tag:yaml.org,2002:str> null", `(a@1:1="null")`},
	{"folded with indented lines", "a: >\n\n  b \n  c\n   d\n\n  e\n\n", `(a@1:1="\nb  c\n d\n\ne\n")`},
	{"block scalars in a list", "a:\n- |-1\n  b\n- >+\n\n- |\n  c", `(a@1:1(@2:3=" b")(@4:3="\n")(@6:3="c"))`},
	{"line separator in a block scalar", "a: |\n  b\u2028  c\u0085  d\ne: f", `(a@1:1="b\u2028c\nd\n")(e@3:1="f")`},
	{"tabs between values", "a:\t[b,\tc]\t# d\ne:\n-\tf", `(a@1:1(@1:5="b")(@1:8="c"))(e@2:1(@3:3="f"))`},
	{"indented document", "  a: b\n  c: d\n---\n", `(a@1:3="b")(c@2:3="d")`},
}

func TestScannerReadsEveryForm(t *testing.T) {
	for _, c := range forms {
		for _, saved := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			root, repeated, stopped := scan(Text([]byte(saved)), new(arena))
			if stopped != nil {
				t.Errorf("%s: %v", c.name, stopped.problem)
				continue
			}
			var got string
			for child := range root.All {
				got += "(" + dump(child) + ")"
			}
			if got != c.want || repeated != nil {
				t.Errorf("%s: got %s %v, want %s", c.name, got, repeated, c.want)
			}
		}
	}
}
