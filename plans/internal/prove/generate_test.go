//go:build spark

package prove_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// inputFields gives each input field's type, the constraints that it may get, and its boundary values.
var inputFields = []struct {
	name, dataType      string
	constraints, values []string
}{
	{"i", "integer", ranges, strings.Fields("-2147483648 -100 -5 -1 0 1 2 7 10 99 100 2147483647")},
	{"n", "long", ranges, strings.Fields("-9223372036854775808 -2147483649 -100 -5 -1 0 1 3 10 100 2147483648 9007199254740993 9223372036854775807")},
	{"d", "double", ranges, strings.Fields("-Infinity -1.7976931348623157e308 -100 -5 -0.5 -0.0 0 5e-324 0.1 1 2.5 10 100 1e19 1.7976931348623157e308 Infinity NaN")},
	{"m", "decimal(9,2)", ranges, strings.Fields("-9999999.99 -100 -5 -0.01 0 0.01 0.5 1 9.99 10 99.95 100 9999999.99")},
	{"s", "string", []string{"", "{type: length, exact: 2}", "{type: length, min: 1, max: 4}", "{type: oneOf, values: [ab, AB, '12']}", "{type: length, max: 3}"},
		[]string{"", " ", "a", "ab", "AB", "12", "ßß", " a ", "😀x", "-7", "abcd", "abcdefghijkl"}},
}

var ranges = []string{"", "{type: range, gte: 0}", "{type: range, gte: 0, lte: 100}", "{type: range, gte: -5, lte: 10}", "{type: range, gt: 0, lt: 100}", "{type: range, gte: 1, lte: 10}", "{type: range, gte: -100, lte: -1}"}

// forms lists ways to build a number (N), an integer (I), a string (S) and a condition (C) of others.
var forms = map[byte][]string{
	'I': {"(I + I)", "(I - I)", "(I * I)", "(I % I)", "pmod(I, I)", "(I div I)", "abs(I)", "(-I)", "CAST(N AS INT)", "CAST(N AS BIGINT)", "CAST(N AS SMALLINT)", "try_cast(N AS INT)",
		"try_add(I, I)", "try_multiply(I, I)", "length(S)", "coalesce(I, I)", "greatest(I, I)", "least(I, I)", "CASE WHEN C THEN I ELSE I END", "nullif(I, I)", "try_cast(S AS INT)"},
	'N': {"I", "I", "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "abs(N)", "(-N)", "CAST(N AS DOUBLE)", "CAST(N AS FLOAT)", "CAST(N AS DECIMAL(5,1))", "try_divide(N, N)",
		"round(N, 1)", "floor(N)", "ceil(N)", "sqrt(N)", "coalesce(N, N)", "greatest(N, N)", "least(N, N)", "CASE WHEN C THEN N ELSE N END", "CASE WHEN C THEN N END", "nanvl(d, N)"},
	'S': {"upper(S)", "lower(S)", "trim(S)", "substring(S, K, K)", "concat(S, S)", "concat_ws('-', S, S)", "lpad(S, K, S)", "rpad(S, K, '0')", "md5(S)", "sha2(S, 256)",
		"left(S, K)", "right(S, K)", "CAST(I AS STRING)", "coalesce(S, S)", "CASE WHEN C THEN S ELSE S END", "reverse(S)"},
	'C': {"N < N", "N >= N", "I = I", "I > I", "N <= N", "I <=> I", "I <> I", "N IS NOT NULL", "N IS NULL", "NOT (C)", "(C AND C)", "(C OR C)", "I IN (1, 2, I)", "S = S", "S IN ('ab', 'a')",
		"N BETWEEN N AND N", "isnan(d)", "S LIKE 'a%'"},
}

var leaves = map[byte][]string{
	'I': {"i", "i", "n", "n", "0", "1", "2", "10", "(-3)"}, 'N': {"i", "n", "d", "d", "m", "m", "0", "1", "100", "0.5", "2.5D"},
	'S': {"s", "s", "s", "'x'", "''", "'abc'"}, 'K': {"1", "2", "3", "0", "-2"}, 'C': {"i > 0", "d < 10", "n >= i", "m <= 1", "s IS NOT NULL"},
}

// shapes lists queries with the columns a and b. SRC is the input.
var shapes = []string{
	"SELECT N AS a, N AS b FROM SRC", "SELECT N AS a, S AS b FROM SRC WHERE C", "SELECT I AS a, I AS b FROM SRC WHERE C", "SELECT S AS a, N AS b FROM SRC WHERE C AND C",
	"SELECT a, a + I AS b FROM (SELECT *, I AS a FROM SRC) WHERE C", "SELECT a, greatest(a, N) AS b FROM (SELECT *, N AS a FROM SRC) WHERE a > N",
	"SELECT I AS a, S AS b FROM SRC WHERE C UNION ALL SELECT I, S FROM SRC",
	"SELECT l.a, r.b FROM (SELECT i, I AS a FROM SRC) l JOIN (SELECT n, N AS b FROM SRC WHERE C) r ON l.i = r.n",
	"SELECT l.a, coalesce(r.b, 0) AS b FROM (SELECT i, N AS a FROM SRC) l LEFT JOIN (SELECT n, I AS b FROM SRC WHERE C) r ON l.i = r.n",
	"SELECT min(N) AS a, count(N) AS b FROM SRC WHERE C GROUP BY s", "SELECT sum(N) AS a, max(I) AS b FROM SRC WHERE C",
	"SELECT max(N) OVER (PARTITION BY s) AS a, row_number() OVER (ORDER BY i) AS b FROM SRC",
}

type generator struct{ *rand.Rand }

func (g generator) pick(from []string) string { return from[g.IntN(len(from))] }

// fill replaces each lone I, N, S, K or C in a form.
func (g generator) fill(form string, depth int) string {
	var text strings.Builder
	isWord := func(i int) bool {
		return i >= 0 && i < len(form) && (form[i] == '_' || 'a' <= form[i]|0x20 && form[i]|0x20 <= 'z')
	}
	for i := range len(form) {
		switch kind := form[i]; {
		case leaves[kind] == nil || isWord(i-1) || isWord(i+1):
			text.WriteByte(kind)
		case depth == 0 || kind == 'K' || g.IntN(4) == 0:
			text.WriteString(g.pick(leaves[kind]))
		default:
			text.WriteString(g.fill(g.pick(forms[kind]), depth-1))
		}
	}
	return text.String()
}

// query is a generated job with its input contract.
type query struct {
	sql      string
	ansi     bool
	contract *contract.Contract
	// rows meet the input contract. A nil value is NULL.
	rows []map[string]any
}

func (g generator) query() query {
	text := "id: q\nversion: '1.0'\noutputs: [{name: out, location: gold.out}]\ninputs:\n- name: src\n  location: raw.src\n  schema:\n    fields:\n"
	for _, f := range inputFields {
		text += fmt.Sprintf("    - {name: %s, type: %q, nullable: %t, constraints: [%s]}\n", f.name, f.dataType, g.IntN(2) == 0, g.pick(f.constraints))
	}
	c, findings := contract.Parse("q.yaml", []byte(text))
	if c == nil {
		panic(fmt.Sprint(findings))
	}
	q := query{sql: g.fill(g.pick(shapes), 1+g.IntN(2)), ansi: g.IntN(2) == 0, contract: c}
	for row := range 40 {
		q.rows = append(q.rows, map[string]any{})
		for i, f := range c.Inputs[0].Fields {
			// The first rows pair the lowest and highest values in every way.
			allowed := boundaryValues(f, inputFields[i].values)
			if q.rows[row][f.Name] = allowed[g.IntN(len(allowed))]; row < 16 && i < 4 {
				q.rows[row][f.Name] = allowed[(row>>i&1)*(len(allowed)-1)]
			}
			if f.Nullable && row >= 16 && g.IntN(4) == 0 {
				q.rows[row][f.Name] = nil
			}
		}
	}
	return q
}

func boundaryValues(f *contract.Field, all []string) (allowed []string) {
	for _, text := range all {
		v, _ := values.Parse(text, f.DeclaredType())
		if len(f.Constraints) == 0 || holds(f.Constraints[0], f.DeclaredType(), v) {
			allowed = append(allowed, text)
		}
	}
	return allowed
}

func holds(c contract.Constraint, t contract.Type, v values.Value) bool {
	check, err := values.Compile(c, t)
	if err != nil {
		panic(err)
	}
	ok, _ := check.Holds(v)
	return ok
}

// over returns the query on these input rows.
func (q query) over(rows []map[string]any) string {
	var tuples []string
	for _, row := range append(rows[:len(rows):len(rows)], nil) {
		var cells []string
		for _, f := range inputFields {
			value := "NULL"
			if row[f.name] != nil {
				value = fmt.Sprintf("'%v'", row[f.name])
			}
			cells = append(cells, "CAST("+value+" AS "+f.dataType+")")
		}
		tuples = append(tuples, "("+strings.Join(cells, ", ")+")")
	}
	source := fmt.Sprintf("(SELECT * FROM VALUES %s AS t(i, n, d, m, s) LIMIT %d)", strings.Join(tuples, ", "), len(rows))
	return strings.ReplaceAll(q.sql, "SRC", source)
}
