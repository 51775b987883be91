//go:build spark

package prove_test

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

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
	c := g.contract()
	return query{sql: g.fill(g.pick(shapes), 1+g.IntN(2)), ansi: g.IntN(2) == 0, contract: c, rows: g.rows(c)}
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
