//go:build unix

package bench

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const rowsContract = `id: orders
version: "1.0.0"
outputs:
  - name: orders
    location: gold.orders
    schema:
      fields:
        - {name: id, type: long, required: true, primaryKey: %t}
        - {name: customer, type: string, unique: %t}
        - {name: amount, type: "decimal(6,2)", constraints: [{type: range, gte: 0}]}
        - {name: day, type: date}
`

// writeRows writes a CSV file in which the rows after the distinct ones repeat their keys.
func (r repository) writeRows(name string, rows, distinct int) {
	file, err := os.Create(filepath.Join(r.dir, name))
	if err != nil {
		r.Fatal(err)
	}
	out := bufio.NewWriter(file)
	_, _ = fmt.Fprintln(out, "id,customer,amount,day") // the buffer keeps the first error
	for row := range rows {
		id := row % distinct
		_, _ = fmt.Fprintf(out, "%d,customer-%[1]d,%d.%02d,2027-%02d-%02d\n", id, row%9999, row%100, row%12+1, row%28+1)
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		r.Fatal(err)
	}
}

// BenchmarkKey checks ten million rows without a key, and then with one.
func BenchmarkKey(b *testing.B) {
	const rows = 10_000_000
	for _, c := range []struct {
		name    string
		isText  bool
		repeats int
	}{{"number", false, 0}, {"text", true, 0}, {"someRepeats", false, rows / 100}, {"allRepeats", false, rows / 2}} {
		b.Run(c.name, func(b *testing.B) {
			r, program := generate(b, shape{contracts: 1, fields: 2}), binary(b)
			r.write("plain.yaml", fmt.Sprintf(rowsContract, false, false))
			r.write("keyed.yaml", fmt.Sprintf(rowsContract, !c.isText, c.isText))
			r.writeRows("rows.csv", rows, rows-c.repeats)
			data := func(contract string, bad int) func() cost {
				return func() cost {
					spent, output := r.run(0, program, "data", contract, "rows.csv")
					r.expect(output, fmt.Sprintf("%d good, %d bad", rows-bad, bad), 1)
					return spent
				}
			}
			compare(b, data("plain.yaml", 0), data("keyed.yaml", 2*c.repeats))
		})
	}
}
