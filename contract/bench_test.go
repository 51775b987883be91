package contract

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	text.WriteString("id: orders\nversion: \"1.0.0\"\noutputs:\n  - name: o\n    location: gold.o\n    schema:\n      fields:\n")
	for i := range 20 {
		fmt.Fprintf(&text, "        - {name: flow_%d, type: long, required: true}\n", i)
		fmt.Fprintf(&text, "        - name: block_%d\n          type: string\n          nullable: true\n", i)
	}
	run := func(name, document string) {
		data := []byte(document)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if c, findings := Parse("orders.yaml", data); c == nil {
					b.Fatal(findings)
				}
			}
		})
	}
	run("scanner", text.String())
	// The scanner leaves a file with such a directive to the general parser.
	run("general", "%TAG ! tag:example.com,2027:\n---\n"+text.String())
}
