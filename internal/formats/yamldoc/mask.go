package yamldoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// masked is a text in which each scalar is one word of x's, and comments and directives are blank.
// Every character keeps its place. goccy reads the structure of that well, whereas it refuses or misreads
// many scalars: those that wrap inside brackets, hold tabs or colons, or keep their blank lines.
type masked struct {
	text string
	// scalars holds what the words stand for, in their order.
	scalars []maskedScalar
	// leftOut holds the end of each anchor or tag that no value follows.
	leftOut map[Point]bool
}

type maskedScalar struct {
	text    string
	isPlain bool
	Span
}

// scalarAt returns the scalar whose word starts at a place.
func (m masked) scalarAt(start Point) (scalar maskedScalar, found bool) {
	i, found := slices.BinarySearchFunc(m.scalars, start, func(s maskedScalar, p Point) int {
		return cmp.Or(cmp.Compare(s.Start.Line, p.Line), cmp.Compare(s.Start.Column, p.Column))
	})
	if found {
		scalar = m.scalars[i]
	}
	return scalar, found
}

// masker follows just enough of the structure to know where each scalar starts and ends.
type masker struct {
	cursor
	out     strings.Builder
	scalars []maskedScalar
	leftOut map[Point]bool
	// indents holds the columns of the open block maps and lists, and brackets counts the other open ones.
	indents  []int32
	brackets int
	// keyColumn is where the key would start if a colon came next, or 0.
	keyColumn int32
	// openKey is set from a token in the column of a block map or list, which must be a key, to its colon.
	openKey Point
	// afterJSON is set after a quote or a closing bracket, where a colon needs no space.
	afterJSON bool
	// inItem is set if the last indicator was a dash.
	inItem bool
	// isExplicitKey is set from a '?' inside brackets to its ':'. Only such a key may have several lines.
	isExplicitKey bool
}

func mask(text string) (masked, *Error) {
	m := masker{cursor: cursor{rest: text, at: Point{1, 1}}, leftOut: map[Point]bool{}}
	m.out.Grow(len(text))
	for m.layout(); m.rest != ""; m.layout() {
		if problem := m.token(); problem != nil {
			return masked{}, problem
		}
	}
	if m.openKey != (Point{}) {
		return masked{}, m.missingColon()
	}
	return masked{m.out.String(), m.scalars, m.leftOut}, nil
}

// missingColon refuses what goccy would take for the value of the key above.
func (m *masker) missingColon() *Error {
	const reason = "this line is neither a key with ': ' after it, nor indented as part of the line above"
	return &Error{int(m.openKey.Line), int(m.openKey.Column), reason, checkSyntax}
}

// keep passes some bytes as they are.
func (m *masker) keep(length int) {
	m.out.WriteString(m.rest[:length])
	m.advance(length)
}

// fill passes some bytes, and writes the filler for each character but a line end.
func (m *masker) fill(length int, filler byte) {
	for _, r := range m.rest[:length] {
		if r == '\n' {
			m.out.WriteByte('\n')
		} else {
			m.out.WriteByte(filler)
		}
	}
	m.advance(length)
}

// lengthUntil returns the length of the text before the first of the characters.
func lengthUntil(text, characters string) int {
	if length := strings.IndexAny(text, characters); length >= 0 {
		return length
	}
	return len(text)
}

// lengthOfRun returns the length of the text before the first that is none of the characters.
func lengthOfRun(text, characters string) int {
	return len(text) - len(strings.TrimLeft(text, characters))
}

// layout passes blanks, comments and directives. A tab that indents stays, for goccy to refuse.
func (m *masker) layout() {
	for m.rest != "" {
		blanks := lengthOfRun(m.rest, " \t")
		startsLine := m.at.Column == 1
		switch after := m.rest[blanks:]; {
		case after == "" || after[0] == '\n' || after[0] == '#' || startsLine && m.rest[0] == '%' && m.scalars == nil:
			m.fill(min(lengthUntil(m.rest, "\n")+1, len(m.rest)), ' ')
			if m.brackets == 0 {
				m.keyColumn = 0
			}
		case startsLine && m.brackets == 0 && int32(lengthOfRun(m.rest, " ")) < max(m.indent(), 1):
			m.keep(blanks)
			return
		default:
			m.fill(blanks, ' ')
			return
		}
	}
}

// indent returns the column of the innermost block map or list, or 0.
func (m *masker) indent() int32 {
	if len(m.indents) == 0 {
		return 0
	}
	return m.indents[len(m.indents)-1]
}

// endsWord reports whether a mark such as ':' stands alone, if this text follows it.
func (m *masker) endsWord(after string) bool {
	return after == "" || isBlank(rune(after[0])) || m.brackets > 0 && oneOf(after[0], ",[]{}")
}

func startsWithDocumentMarker(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && (len(line) == 3 || isBlank(rune(line[3])))
}

// token passes a mark or a scalar.
func (m *masker) token() *Error {
	if m.openKey != (Point{}) && m.at.Line > m.openKey.Line {
		return m.missingColon()
	}
	for m.brackets == 0 && m.indent() > m.at.Column {
		m.indents = m.indents[:len(m.indents)-1]
	}
	afterJSON := m.afterJSON
	m.afterJSON = false
	c := m.rest[0]
	switch {
	case m.at.Column == 1 && startsWithDocumentMarker(m.rest):
		m.indents = nil
		m.keep(len("---"))
		return nil
	case oneOf(c, "-?") && m.brackets == 0 && m.endsWord(m.rest[1:]):
		m.indicator(m.at.Column)
		return nil
	case c == ':' && (m.endsWord(m.rest[1:]) || afterJSON && m.brackets > 0):
		m.indicator(cmp.Or(m.keyColumn, m.at.Column))
		return nil
	}
	m.keyColumn = cmp.Or(m.keyColumn, m.at.Column)
	if m.brackets == 0 && m.at.Column == m.indent() && !oneOf(c, "|>") {
		m.openKey = m.at
	}
	switch {
	case oneOf(c, "[{"):
		m.brackets++
		m.keep(1)
	case oneOf(c, "]}"):
		m.brackets = max(m.brackets-1, 0)
		m.afterJSON = true
		m.keep(1)
	case strings.HasPrefix(m.rest, "- "):
		return m.errorHere("a list with dashes cannot stand inside brackets", "Remove the dash, or put the text in quotes.")
	case c == ',', c == '?' && len(m.rest) > 1 && isBlank(rune(m.rest[1])):
		m.isExplicitKey = c == '?'
		m.keep(1)
	case strings.HasPrefix(m.rest, "!<"):
		m.property(lengthUntil(m.rest, " \t\n"))
	case oneOf(c, "&!"):
		m.property(lengthUntil(m.rest, " \t\n,[]{}"))
	case c == '*' && m.endsWord(m.rest[1:]):
		return m.errorHere("text without quotes cannot start with '*'", "Put the text in quotes.")
	case c == '*':
		m.keep(lengthUntil(m.rest, " \t\n,[]{}"))
	default:
		return m.scalar()
	}
	return nil
}

// indicator passes a '-', '?' or ':' of the map or list that stands in a column.
func (m *masker) indicator(column int32) {
	m.isExplicitKey = false
	if m.brackets == 0 {
		m.keyColumn = 0
		m.openKey = Point{}
		m.inItem = m.rest[0] == '-'
		if column > m.indent() {
			m.indents = append(m.indents, column)
		}
	}
	m.keep(1)
}

// property passes an anchor or a tag, and notes whether its value is left out.
func (m *masker) property(length int) {
	m.keep(length)
	end := m.at
	m.layout()
	startsWith := func(mark string) bool { return strings.HasPrefix(m.rest, mark) && m.endsWord(m.rest[1:]) }
	switch {
	case m.rest == "", startsWith(":"), m.brackets > 0 && oneOf(m.rest[0], ",]}"):
		m.leftOut[end] = true
	case m.brackets == 0 && m.at.Line > end.Line && m.at.Column <= m.indent():
		// A list may stand in the column of its key.
		m.leftOut[end] = m.at.Column < m.indent() || m.inItem || !startsWith("-")
	}
}

func (m *masker) scalar() *Error {
	var (
		text    string
		length  int
		problem *Error
	)
	first := m.rest[0]
	isQuoted := oneOf(first, `"'`)
	isBlock := oneOf(first, "|>") && m.brackets == 0
	switch {
	case isQuoted:
		text, length, problem = readQuoted(m.cursor)
	case isBlock:
		text, length, problem = readBlock(m.cursor, int(m.indent()))
	case oneOf(first, "|>@`%"):
		return m.errorHere("text without quotes cannot start with '"+string(first)+"'", "Put the text in quotes.")
	default:
		text, length = m.readPlain()
	}
	if problem != nil {
		return problem
	}
	start := m.at
	m.writeWord(length, isQuoted)
	m.scalars = append(m.scalars, maskedScalar{text, !isQuoted && !isBlock, Span{start, m.at}})
	m.afterJSON = isQuoted
	if isBlock || m.isExplicitKey || m.at.Line == start.Line || !strings.HasPrefix(strings.TrimLeft(m.rest, " \t"), ":") {
		return nil
	}
	const reason = "the text from here runs on into the key on line %d: a ': ', a ',' or a closing bracket is missing, or the indentation is off"
	return &Error{int(start.Line), int(start.Column), fmt.Sprintf(reason, m.at.Line), checkSyntax}
}

// writeWord passes a scalar. Its quotes stay if it has one line, and any further lines become blank.
func (m *masker) writeWord(length int, isQuoted bool) {
	firstLine := lengthUntil(m.rest[:length], "\n")
	if isQuoted && firstLine == length {
		m.keep(1)
		m.fill(length-2, 'x')
		m.keep(1)
		return
	}
	m.fill(firstLine, 'x')
	m.fill(length-firstLine, ' ')
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
