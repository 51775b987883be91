package fingerprint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// step is a plan node as version 4 sees it: columns go by name and qualifier.
type step struct {
	tag    string
	inputs []*step
	named  []namedExpr
	// positions indexes a long list of named, from 1.
	positions map[string]int
	// rest holds the fields that stand between the inputs and the named expressions.
	rest []*formula
	// location and alias belong to a Read. rest then has its catalog.
	location, alias string

	// The hasher keeps its results here.
	visited bool
	hash    *hash
	answers []*answer
	byName  map[[2]string]*answer
}

type namedExpr struct {
	name  string
	value *formula
}

// formula is an expression, or any other part of the tagged tree.
type formula struct {
	tag   string
	parts []*formula
	// list, if it is set, holds further parts.
	list *longList
	// known is the hash of a part without column references.
	known *hash
	// name and qualifier belong to a column reference. A function and an aggregate have their name here too.
	name, qualifier string
	distinct        bool
	// unordered sorts the parts by their hashes.
	unordered bool
}

const columnTag = "ColumnReference"

// shortList is the length up to which a search costs less than an index.
const shortList = 16

func fixed(h hash) *formula { return &formula{known: &h} }

func word(text string) *formula { return fixed(leaf(text)) }

func node(tag string, parts ...*formula) *formula { return &formula{tag: tag, parts: parts} }

func maybe(f *formula) *formula {
	if f == nil {
		return node("Option")
	}
	return node("Option", f)
}

func reference(name, qualifier string) *formula {
	return &formula{tag: columnTag, name: name, qualifier: qualifier}
}

func (s *step) scope() string { return cmp.Or(s.alias, s.location) }

// hasher computes the hierarchy for one write.
type hasher struct {
	references map[[2]string]hash
	labels     map[string]string
	inputs     map[string]Digest
}

type lookup struct {
	in              *step
	name, qualifier string
}

// answer is what is known of a lookup.
type answer struct {
	lookup
	inlined             *inlining
	origin              *origin
	isInlined, isTraced bool
}

func (l lookup) answer() *answer {
	s, key := l.in, [2]string{l.name, l.qualifier}
	if at := slices.IndexFunc(s.answers, func(a *answer) bool { return a.lookup == l }); at >= 0 {
		return s.answers[at]
	}
	if len(s.answers) < shortList {
		s.answers = append(s.answers, &answer{lookup: l})
		return s.answers[len(s.answers)-1]
	}
	if s.byName == nil {
		s.byName = map[[2]string]*answer{}
	}
	if s.byName[key] == nil {
		s.byName[key] = &answer{lookup: l}
	}
	return s.byName[key]
}

func newHasher(root *step) *hasher {
	h := &hasher{labels: map[string]string{}, inputs: map[string]Digest{}, references: map[[2]string]hash{}}
	reads := map[string]int{}
	var visit func(*step)
	visit = func(s *step) {
		if s.tag == "Read" {
			if h.labels[s.scope()] == "" {
				h.labels[s.scope()] = "src" + strconv.Itoa(len(h.labels))
			}
			h.inputs[s.location+"#"+strconv.Itoa(reads[s.location])] = digest(tag("Read", leaf(s.location)))
			reads[s.location]++
		} else if !s.visited {
			s.visited = true
			for _, input := range s.inputs {
				visit(input)
			}
		}
	}
	visit(root)
	return h
}

func (h *hasher) ref(name, qualifier string) hash {
	return tag("ColumnRef", leaf(name), optional(cmp.Or(h.labels[qualifier], qualifier)))
}

// reference hashes a column as an expression. A plan names each column again in most of its steps.
func (h *hasher) reference(name, qualifier string) hash {
	known, ok := h.references[[2]string{name, qualifier}]
	if !ok {
		known = tag(columnTag, h.ref(name, qualifier))
		h.references[[2]string{name, qualifier}] = known
	}
	return known
}

func (h *hasher) plain(f *formula) hash { return h.inline(f, nil).hash }

func (h *hasher) plan(s *step) hash {
	if s.hash != nil {
		return *s.hash
	}
	fields := make([]hash, 0, 6)
	if s.location != "" {
		fields = append(fields, leaf(s.location))
	}
	for _, input := range s.inputs {
		fields = append(fields, h.plan(input))
	}
	for _, f := range s.rest {
		fields = append(fields, h.plain(f))
	}
	for _, n := range s.named {
		fields = append(fields, tag("NamedExpr", leaf(n.name), h.plain(n.value)))
	}
	s.hash = new(tag(s.tag, fields...))
	return *s.hash
}

// outputs lists each output's name, with the step that defines it.
func (s *step) outputs() (all []output) {
	switch s.tag {
	case "Read", "UnknownPlan", "Expand":
		return nil
	case "Project", "Aggregate":
	case "Join":
		all = append(s.inputs[0].outputs(), s.inputs[1].outputs()...)
	default:
		all = s.inputs[0].outputs()
	}
	for _, n := range s.named {
		all = append(all, output{n, s})
	}
	return all
}

type output struct {
	namedExpr
	owner *step
}

// position returns the index of the first expression of exactly this name, or -1.
func (s *step) position(name string) int {
	if len(s.named) <= shortList {
		return slices.IndexFunc(s.named, func(n namedExpr) bool { return n.name == name })
	}
	if s.positions == nil {
		s.positions = make(map[string]int, len(s.named))
		for i, n := range slices.Backward(s.named) {
			s.positions[n.name] = i + 1
		}
	}
	return s.positions[name] - 1
}

func (s *step) find(name string, anyCase bool) *formula {
	if at := s.position(name); at >= 0 {
		return s.named[at].value
	}
	var similar []*formula
	for _, n := range s.named {
		if anyCase && strings.EqualFold(n.name, name) {
			similar = append(similar, n.value)
		}
	}
	if len(similar) == 1 {
		return similar[0]
	}
	return nil
}

// inlining is an expression whose columns were replaced by their definitions.
type inlining struct {
	hash
	opaque, random bool
}

var randomFunctions = strings.Fields(`UUID RAND RANDN CURRENT_TIMESTAMP CURRENT_DATE UNIX_TIMESTAMP ROW_ID SOURCE_FILE_NAME
	PARTITION_ID SOURCE_BLOCK_START SOURCE_BLOCK_LENGTH SHUFFLE`)

// inline looks columns up in a step, which may be nil.
func (h *hasher) inline(f *formula, in *step) (result inlining) {
	if f.known != nil {
		return inlining{hash: *f.known}
	}
	if f.tag == columnTag {
		if found := h.definition(lookup{in, f.name, f.qualifier}); found != nil {
			return *found
		}
		return inlining{hash: h.reference(f.name, f.qualifier)}
	}
	if f.list != nil {
		return h.inlineList(f, in)
	}
	result.opaque, result.random = f.tag == "UDF", f.tag == "Function" && slices.Contains(randomFunctions, f.name)
	fields := each(f.parts, func(part *formula) hash {
		inner := h.inline(part, in)
		result.opaque, result.random = result.opaque || inner.opaque, result.random || inner.random
		return inner.hash
	})
	if f.unordered {
		fields = sorted(fields)
	}
	result.hash = tag(f.tag, fields...)
	return result
}

func (h *hasher) definition(l lookup) *inlining {
	if l.in == nil {
		return nil
	}
	memo := l.answer()
	if memo.isInlined {
		return memo.inlined
	}
	var found *inlining
	switch s, value := l.in, l.in.find(l.name, false); {
	case s.tag == "Read" && (l.qualifier == "" || l.qualifier == s.scope()):
		found = &inlining{hash: h.reference(l.name, s.scope())}
	case value != nil && s.tag != "Expand":
		found = new(h.inline(value, s.inputs[0]))
	case !slices.Contains([]string{"Project", "Aggregate", "UnknownPlan", "Expand"}, s.tag):
		for i := 0; i < len(s.inputs) && found == nil; i++ {
			found = h.definition(lookup{s.inputs[i], l.name, l.qualifier})
		}
	}
	memo.inlined, memo.isInlined = found, true
	return found
}
