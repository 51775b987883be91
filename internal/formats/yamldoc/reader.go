package yamldoc

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

// Reader takes typed values out of a document, and collects a finding for each
// one that is missing or misshapen, so that one pass reports them all.
type Reader struct {
	File string
	// Source is the document as Text returns it. It shares no memory with the bytes that were read.
	Source   string
	Findings []report.Finding

	invalid  report.Code
	nodes    *arena
	root     *Node
	paths    map[*Node]string
	reported map[findingKey]bool
	// causes is keyed by the index in Findings.
	causes map[int]Cause
	counts map[report.Code]int
}

type findingKey struct {
	at      report.Position
	message string
}

// Read parses a file whose root must be a map. Faults get the code invalid. The node is nil if there is no tree.
func Read(file string, data []byte, invalid report.Code) (*Reader, *Node) {
	nodes, _ := arenas.Get().(*arena)
	source, root, problems := parse(data, nodes)
	r := &Reader{File: file, Source: source, invalid: invalid, nodes: nodes, root: root}
	for _, p := range problems {
		at := report.Position{File: file, Line: p.Line, Column: p.Column}
		r.Record(invalid.At(at, "could not parse - %s", p.Reason).Fix("%s", p.Fix), Cause{})
	}
	if root != nil && root.Kind != Map {
		r.Add(invalid, root, "could not parse - the file holds "+root.Kind.String()+", not a map of keys",
			"Start it with keys such as 'version:', or list it under 'exclude' in the config.")
		return r, nil
	}
	return r, root
}

// Recycle lets a later Read overwrite the document's nodes. Their texts stay valid. Calling it is optional.
func (r *Reader) Recycle() { r.nodes.recycle() }

// Room returns an empty list for so many further nodes, which Recycle treats as the document's own.
func (r *Reader) Room(count int) []Node { return r.nodes.room(count) }

// Over returns a reader for another tree that was made of the same file.
func (r *Reader) Over(root *Node) *Reader {
	return &Reader{File: r.File, invalid: r.invalid, nodes: r.nodes, root: root}
}

// At returns the position of a node.
func (r *Reader) At(n *Node) report.Position {
	return report.Position{File: r.File, Line: int(n.Line), Column: int(n.Column)}
}

// End returns the place just after a node's value, or zero if it is unknown.
// It is also zero for a list or map of several lines: a finding such as "'id' is missing"
// belongs at the first line, and would otherwise mark the whole file.
func (r *Reader) End(n *Node) report.Position {
	end := n.Span.End
	if end == (Point{}) {
		return report.Position{}
	}
	if n.Kind != Scalar && end.Line != n.Line {
		return report.Position{}
	}
	return end.in(r.File)
}

// Add reports a finding at a node. The message is prefixed with the node's path.
func (r *Reader) Add(code report.Code, n *Node, message, fix string) {
	r.add(code, "", n, message, fix)
}

func (r *Reader) add(code report.Code, reason Reason, n *Node, message, fix string) {
	if r.isFullOf(code) {
		return
	}
	if r.reported == nil {
		r.reported = map[findingKey]bool{}
	}
	// An aliased node is read once for each alias, and reported once.
	key := findingKey{r.At(n), message}
	if r.reported[key] {
		return
	}
	r.reported[key] = true
	path := r.PathOf(n)
	cause := Cause{Reason: reason, Path: path, Problem: message}
	if path != "" {
		message = path + ": " + message
	}
	f := code.At(key.at, "%s", message).Fix("%s", fix)
	f.End = r.End(n)
	r.Record(f, cause)
}

// PathOf returns the way from the root to a node, such as outputs[0].name.
func (r *Reader) PathOf(n *Node) string {
	if r.paths == nil {
		r.paths = map[*Node]string{}
		r.notePaths(r.root, "")
	}
	return r.paths[n]
}

func (r *Reader) notePaths(n *Node, path string) {
	for i := range n.Children {
		child := &n.Children[i]
		if _, seen := r.paths[child]; seen {
			return
		}
		switch {
		case n.Kind == List:
			r.paths[child] = fmt.Sprintf("%s[%d]", path, i)
		case path == "":
			r.paths[child] = child.Key
		default:
			r.paths[child] = path + "." + child.Key
		}
		r.notePaths(child, r.paths[child])
	}
}

// Fail reports an error that makes the file invalid.
func (r *Reader) Fail(n *Node, message, fix string) { r.Add(r.invalid, n, message, fix) }

// FailFor is Fail with a reason.
func (r *Reader) FailFor(reason Reason, n *Node, message, fix string) {
	r.add(r.invalid, reason, n, message, fix)
}

// Is reports whether n is present and of the kind. Any other kind is an error.
func (r *Reader) Is(n *Node, kind Kind) bool {
	if n == nil {
		return false
	}
	if n.Kind != kind {
		fix := "Write " + kind.String() + " here."
		if n.Kind == Null {
			fix = "Write " + kind.String() + " here, or remove the line."
		}
		r.FailFor(WrongType, n, fmt.Sprintf("expected %s, found %s", kind, n.Kind), fix)
	}
	return n.Kind == kind
}

// Maps iterates over the items of a list of maps.
func (r *Reader) Maps(list *Node) func(yield func(*Node) bool) {
	return func(yield func(*Node) bool) {
		if !r.Is(list, List) {
			return
		}
		for item := range list.All {
			if r.Is(item, Map) && !yield(item) {
				return
			}
		}
	}
}

// Entries iterates over the children of a map.
func (r *Reader) Entries(m *Node) func(yield func(*Node) bool) {
	if !r.Is(m, Map) {
		m = nil
	}
	return m.All
}

// Need returns a key's value, and reports an error if there is none.
func (r *Reader) Need(parent *Node, key string) *Node {
	n := parent.Get(key)
	if n == nil {
		r.Fail(parent, fmt.Sprintf("'%s' is missing", key), fmt.Sprintf("Add '%s' with a value.", key))
	}
	return n
}

// Text returns a scalar as typed, with a warning if Invaract would read it differently.
func (r *Reader) Text(n *Node) string {
	if !r.Is(n, Scalar) {
		return ""
	}
	if !n.IsString() && n.JavaText() != n.Text {
		r.NeedsQuotes(n)
	}
	return n.Text
}

// NeedText returns the text of a key that must be present and not blank.
func (r *Reader) NeedText(parent *Node, key string) string {
	n := r.Need(parent, key)
	text := r.Text(n)
	if n != nil && n.Kind == Scalar && strings.TrimSpace(text) == "" {
		r.Fail(n, fmt.Sprintf("'%s' is blank", key), "Give it a value.")
	}
	return text
}

// NeedsQuotes warns that Invaract does not take the scalar for the text that was typed.
func (r *Reader) NeedsQuotes(n *Node) {
	r.Add(report.NeedsQuotes, n, fmt.Sprintf("%s is read as typed, but Invaract needs quotes: to YAML 1.1 it is not text", n.Text),
		fmt.Sprintf("Write %q.", n.Text))
}

// Bool returns a boolean, which may also be the text true or false. ok is false if it is absent or wrong.
func (r *Reader) Bool(n *Node) (value, ok bool) {
	if n == nil {
		return false, false
	}
	value, ok = n.Bool()
	if ok {
		return value, true
	}
	switch strings.ToLower(strings.TrimSpace(n.String())) {
	case "true":
		return true, true
	case "false":
		return false, true
	}
	r.FailFor(WrongType, n, "expected true or false, found "+Describe(n), "Write true or false.")
	return false, false
}

// Flag returns a boolean that is false unless given.
func (r *Reader) Flag(n *Node) bool {
	value, _ := r.Bool(n)
	return value
}

// Strings returns a list of names, as typed. It is nil only if the list is absent or wrong.
func (r *Reader) Strings(n *Node) []string {
	if !r.Is(n, List) {
		return nil
	}
	names := make([]string, 0, len(n.Children))
	for item := range n.All {
		if !r.Is(item, Scalar) {
			continue
		}
		if !item.IsString() {
			r.NeedsQuotes(item)
		}
		names = append(names, item.Text)
	}
	return names
}

// Choice returns the one of the choices that n names, in any letter case, or else the fallback.
func (r *Reader) Choice(n *Node, fallback string, choices ...string) string {
	if !r.Is(n, Scalar) {
		return fallback
	}
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(n.Text), choice) {
			return choice
		}
	}
	r.Fail(n, fmt.Sprintf("'%s' is not one of %s", n.Text, strings.Join(choices, ", ")), suggest.Fix(n.Text, choices))
	return fallback
}

// Date returns a YYYY-MM-DD date at midnight UTC, or the zero time.
func (r *Reader) Date(n *Node) time.Time {
	if !r.Is(n, Scalar) {
		return time.Time{}
	}
	date, err := time.Parse(time.DateOnly, n.Text)
	if err != nil {
		r.Fail(n, fmt.Sprintf("'%s' is not a real date in the form YYYY-MM-DD", n.Text), `Write a date such as "2027-03-31".`)
	}
	return date
}

// WarnUnknownKeys warns of each key of the map that is neither known nor tolerated.
func (r *Reader) WarnUnknownKeys(n *Node, known []string, tolerated ...string) {
	r.unknownKeys(report.UnknownKey, n, known, tolerated)
}

// RefuseUnknownKeys reports an error for each key of the map that is not known.
func (r *Reader) RefuseUnknownKeys(n *Node, known ...string) {
	r.unknownKeys(r.invalid, n, known, nil)
}

func (r *Reader) unknownKeys(code report.Code, n *Node, known, tolerated []string) {
	for child := range n.All {
		if slices.Contains(known, child.Key) || slices.Contains(tolerated, child.Key) {
			continue
		}
		fix := suggest.Fix(child.Key, known)
		if child.Kind == Null && strings.ContainsAny(child.Key, " :") {
			fix = "Inside { }, quote text that holds a comma, and put a space after each colon."
		}
		r.Add(code, child, fmt.Sprintf("unknown key '%s'", child.Key), fix)
	}
}

// Describe names a value in a message.
func Describe(n *Node) string {
	if n.Kind == Scalar {
		return "'" + n.Text + "'"
	}
	return n.Kind.String()
}
