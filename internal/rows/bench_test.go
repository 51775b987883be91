package rows

import (
	"bufio"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

var megabytes = flag.Int("megabytes", 100, "the size of the benchmark's file")

func generateCSV(b *testing.B) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "in.csv"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	size, err := out.WriteString("id,status,amount,day,customer\n")
	for id := 0; size < *megabytes*1e6 && err == nil; id++ {
		var n int
		n, err = fmt.Fprintf(out, "%d,new,%d.%02d,2027-%02d-%02d,customer-%d\n", id, id%9999, id%100, id%12+1, id%28+1, id%100_003)
		size += n
	}
	if err := errors.Join(err, out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

func readOnly(b *testing.B, path string) (rows int64) {
	b.Helper()
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	reader := csv.NewReader(file)
	for rows = -1; ; rows++ {
		if _, err := reader.Read(); errors.Is(err, io.EOF) && file.Close() == nil {
			return rows
		} else if err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCSV reports the time of a check over the time that encoding/csv takes just to read, and the memory that the process took.
func BenchmarkCSV(b *testing.B) {
	fields := strings.Replace(orderFields, ", primaryKey: true", "", 1) + "- {name: customer, type: string, constraints: [{type: length, max: 20}]}\n"
	c, file := contractOf(b, fields), generateCSV(b)
	var reading, checking time.Duration
	for b.Loop() {
		start := time.Now()
		rows := readOnly(b, file)
		middle := time.Now()
		result, err := Check(b.Context(), Options{Contract: c, Dataset: c.Outputs[0], Files: []string{file}})
		if err != nil || result.Rows.Good != rows {
			b.Fatal(err, result.Rows, rows)
		}
		reading, checking = reading+middle.Sub(start), checking+time.Since(middle)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(checking)/float64(reading), "x-encoding/csv")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-taken")
}
