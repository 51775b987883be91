package record

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// A mark is a comment that says where a literal's value came from. See Marks.java, and the package varying of the recorder.

// constantMark stands on a literal that the job spells out, and that is therefore no param even if it equals one.
const constantMark = "/*invaract constant*/"

// markText matches the other marks: the sources, a digest of the code between them and the literal, and whether None can get through.
var markText = regexp.MustCompile(`^/\*invaract (\S+) (\w+)( null)?\*/$`)

// anyMark matches each of them in a text.
var anyMark = regexp.MustCompile(`/\*invaract [^*]*\*/`)

// provenance is what a node's marks say together.
type provenance struct {
	sources, codes []string
	passesNone     bool
}

func provenanceOf(n *catalyst) (p provenance) {
	marks := slices.Clone(n.Marks)
	for _, value := range n.Fields {
		// A Python function has the mark of the values that it holds.
		if mark := record(value).text("mark"); mark != "" {
			marks = append(marks, mark)
		}
	}
	for _, mark := range marks {
		if parts := markText.FindStringSubmatch(mark); parts != nil {
			p.sources = append(p.sources, strings.Split(parts[1], ",")...)
			p.codes = append(p.codes, parts[2])
			p.passesNone = p.passesNone || parts[3] != ""
		}
	}
	return p
}

// hasOnlyParams reports whether nothing but the job's params reaches the node.
func (p provenance) hasOnlyParams() bool {
	return !slices.ContainsFunc(p.sources, func(source string) bool { return source != paramSource })
}

// markedLiteral translates a value of a node that holds literals.
func (t *translator) markedLiteral(n *catalyst, value any, dataType contract.Type) *ir.Expr {
	p := provenanceOf(n)
	e := t.plainLiteral(value, dataType)
	if p.sources == nil && slices.Contains(n.Marks, constantMark) {
		e = t.run.maskFolders(e)
	} else {
		e = t.run.maskLiteral(e)
	}
	p.sources = slices.Concat(p.sources, t.run.untraced, t.run.immediate)
	if p.sources == nil || e.Kind == ir.Param && p.hasOnlyParams() {
		return e
	}
	return t.run.varying(e, p)
}

// withMarks covers an expression that such a value shaped without becoming a literal in it, as an empty list does.
func (t *translator) withMarks(n *catalyst, e *ir.Expr) *ir.Expr {
	p := provenanceOf(n)
	if p.hasOnlyParams() || e.Uncast().Kind == ir.Ref || !isValue(e) {
		return e
	}
	if n.UDF != nil {
		e.Args = append(e.Args, t.run.varying(nil, p))
		return e
	}
	for part := range e.All() {
		if part.Kind == ir.Varying {
			return e
		}
	}
	if e.Is("in") {
		listed := t.run.varying(nil, p)
		listed.Type = e.Args[0].Type
		e.Args = append(e.Args, listed)
		return e
	}
	return t.run.varying(e, p)
}

// isValue is false for the expressions that only make sense in their own place.
func isValue(e *ir.Expr) bool {
	return e.Type.Name != "" && e.Kind != ir.Lambda && e.Kind != ir.Varying
}

// varying returns the value that each run has in place of the one that the dry run saw. That one may be nil.
func (r *dryRun) varying(seen *ir.Expr, p provenance) *ir.Expr {
	e := &ir.Expr{Kind: ir.Varying, Type: text, Name: strings.Join(slices.Compact(slices.Sorted(slices.Values(p.codes))), " ")}
	isSteady := true
	for _, back := range r.readBacks {
		if slices.Contains(p.sources, back.id) {
			e.Details = &ir.Details{From: append(e.From(), back.query)}
			e.MayBeNull = e.MayBeNull || back.mayGiveNull && p.passesNone
			isSteady = isSteady && !back.isVolatile
		}
	}
	if seen == nil {
		return e
	}
	e.Type = seen.Type
	e.MayBeNull = e.MayBeNull || seen.Null
	// Spark's own clock is not pinned, so two recordings would differ.
	if isSteady || seen.Kind != ir.Literal {
		e.Args = []*ir.Expr{seen}
	}
	// None has no type, but what stands in its place has one.
	if e.Type.Name == "void" {
		e.Type = text
		if len(e.From()) == 1 && len(e.From()[0].Output) == 1 {
			e.Type = sparkType(e.From()[0].Output[0].Type)
		}
	}
	return e
}

// asSeen returns what the dry run saw of a value.
func asSeen(e *ir.Expr) *ir.Expr {
	if e.Kind == ir.Varying && len(e.Args) == 1 {
		return e.Args[0]
	}
	return e
}

// isUntypedNull reports whether the dry run saw None for a value, which then takes the type that it is cast to.
func isUntypedNull(e *ir.Expr) bool {
	return e.Kind == ir.Varying && asSeen(e).Type.Name == "void"
}

// markConstants marks the literals of a SQL file that would be taken for one of the job's params.
func (r *dryRun) markConstants(sql string) string {
	if len(r.params) == 0 {
		return sql
	}
	var marked strings.Builder
	for at := 0; at < len(sql); {
		length, _ := sqlToken(sql[at:])
		if whole := wholeToken.FindString(sql[at:]); len(whole) > length {
			length = len(whole)
		}
		if r.params.looksLikeOne(sql[at : at+length]) {
			marked.WriteString(constantMark)
		}
		marked.WriteString(sql[at : at+length])
		at += length
	}
	return marked.String()
}

// wholeToken matches a tag of Jinja, a variable, a name or a number. Of these, only a number can be a literal.
var wholeToken = regexp.MustCompile(`^(?s:\{\{.*?\}\}|\{%.*?%\}|\$\{.*?\}\w*|[$:]?\w[\w.]*)`)
