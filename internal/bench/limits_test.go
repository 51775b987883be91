//go:build linux

package bench

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/plans"
)

const (
	limitsContract = `id: large
version: "1.0.0"
inputs:
  - {name: i, location: raw.i, schema: {fields: [{name: a, type: long}]}}
outputs:
  - {name: o, location: gold.o, schema: {fields: [{name: a, type: long, constraints: [{type: range, gte: 0}]}]}}
`
	planStart   = `{"version": 2, "spark": "3.5.5", "jobs": [{"path": "job.sql"}], "statements": [`
	writeStart  = `{"verb": "write", "table": "gold.o", "mode": "append", "query": `
	oneColumn   = `{"name": "a", "type": "long"}`
	readStart   = `{"op": "read", "table": "raw.i", "columns": [` + oneColumn
	inListStart = writeStart + `{"op": "filter", "input": ` + readStart + `]}, "condition": {"call": "in", "type": "boolean", "args": ["a", `
)

// largeFile is a text that repeats one item, in which # stands for its number.
type largeFile struct{ start, item, end string }

func largePlan(start, item, end string) largeFile {
	return largeFile{planStart + start, item, end + "]}"}
}

// writeLarge repeats the item until the file is just inside its limit.
func (r repository) writeLarge(name string, text largeFile) {
	file, err := os.Create(filepath.Join(r.dir, name))
	if err != nil {
		r.Fatal(err)
	}
	out := bufio.NewWriter(file)
	before := text.start
	for number, size := 0, 0; size < plans.MaxBytes-1<<20; number++ {
		piece := before + strings.ReplaceAll(text.item, "#", strconv.Itoa(number))
		_, _ = out.WriteString(piece) // the buffer keeps the first error
		size += len(piece)
		before = ", "
	}
	_, _ = out.WriteString(text.end)
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		r.Fatal(err)
	}
}

// BenchmarkLimits checks snapshots that are just inside their limit, with 1 GiB of memory.
func BenchmarkLimits(b *testing.B) {
	const (
		literal = `{"literal": #, "type": "long"}`
		judged  = "constraints: 1 NotGuaranteed"
		refused = "[INVALID_PLAN]"
	)
	nested := strings.Repeat(`{"call": "abs", "type": "long", "args": [`, 4000) + `"a"` + strings.Repeat("]}", 4000)
	program := binary(b)
	for _, c := range []struct {
		name string
		plan largeFile
		want string
	}{
		{"literals", largePlan(inListStart, literal, "]}}}"), judged},
		{"references", largePlan(inListStart, `"a"`, "]}}}"), judged},
		{"nesting", largePlan(inListStart, nested, "]}}}"), judged},
		{"text", largePlan(inListStart+`{"type": "string", "literal": "`, `line #\n`, `"}]}}}`), "constraints: 1 "},
		{"columns", largePlan(writeStart+`{"op": "project", "columns": ["a"], "input": `+readStart+", ", `{"name": "c#", "type": "long"}`, "]}}}"), judged},
		{"rows", largePlan(writeStart+`{"op": "values", "columns": [`+oneColumn+`], "rows": [`, "["+literal+"]", "]}}"), judged},
		{"branches", largePlan(writeStart+`{"op": "union", "columns": [`+oneColumn+`], "inputs": [`, readStart+"]}", "]}}"), judged},
		{"statements", largePlan("", writeStart+readStart+"]}}", ""), judged},
		{"lists", largeFile{"[", "[]", "]"}, refused},
		{"zeros", largeFile{"[", "0,0,0,0,0,0,0,0", "]"}, refused},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := repository{TB: b, dir: b.TempDir()}
			r.git("", "init", "-q")
			if err := os.WriteFile(filepath.Join(r.dir, "large.yaml"), []byte(limitsContract), 0o600); err != nil {
				b.Fatal(err)
			}
			r.writeLarge("large.plan.json", c.plan)
			var peak int64
			for b.Loop() {
				took, output := r.run(1, "sh", "-c", `ulimit -d 1048576 && exec "$0" --no-base --no-policy large.yaml`, program)
				r.expect(output, c.want, 1)
				peak = max(peak, took.peak)
			}
			b.ReportMetric(float64(peak)/1024, "MiB")
		})
	}
}
