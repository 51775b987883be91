// Package explain holds, for each finding code, the reason for it and an example with its fix.
package explain

import (
	_ "embed"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// examples has a block for each code. A line of it starts with:
//
//	==  the code, and then the reason
//	@   the file that the next lines are in
//	-   a line of the failing version
//	+   a line of the mended version
//	=   a line of both
//	!   a shell command that makes the fault, and after "=>" one that mends it
//	$   the arguments to check with, if not the usual ones
//
//go:embed examples.txt
var examples string

// Example shows one code.
type Example struct {
	Reason string
	Edits  []*Edit
	// Break and Mend are shell commands, for a fault that is not in a file's text.
	Break, Mend string
	Args        string
}

// Edit is a file's lines in the failing version and in the mended one.
type Edit struct {
	File                  string
	Shared, Wrong, Mended []string

	diff []string
}

// For returns the example of a code, or nil.
func For(code report.Code) *Example {
	_, block, found := strings.Cut("\n"+examples, "\n== "+string(code)+" ")
	if !found {
		return nil
	}
	block, _, _ = strings.Cut(block, "\n== ")
	lines := strings.Split(strings.TrimSpace(block), "\n")
	e, edit := &Example{Reason: lines[0]}, &Edit{}
	for _, line := range lines[1:] {
		if sign, isEdit := map[byte]string{'-': "  - ", '+': "  + ", '=': "    "}[line[0]]; isEdit {
			edit.diff = append(edit.diff, sign+line[2:])
		}
		switch text := line[2:]; line[0] {
		case '@':
			edit = &Edit{File: text}
			e.Edits = append(e.Edits, edit)
		case '-':
			edit.Wrong = append(edit.Wrong, text)
		case '+':
			edit.Mended = append(edit.Mended, text)
		case '=':
			edit.Shared = append(edit.Shared, text)
		case '!':
			e.Break, e.Mend, _ = strings.Cut(text, " => ")
		case '$':
			e.Args = text
		}
	}
	return e
}

// Lines shows the example as a diff from the failing version to the mended one.
func (e *Example) Lines() (lines []string) {
	for _, edit := range e.Edits {
		lines = append(lines, "in "+edit.File+":")
		lines = append(lines, edit.diff...)
	}
	if e.Break != "" {
		lines = append(lines, "it follows from:", "  - "+e.Break, "and is mended by:", "  + "+e.Mend)
	}
	if e.Args != "" {
		lines = append(lines, "when run as:", "    invaract-lint "+e.Args)
	}
	return lines
}
