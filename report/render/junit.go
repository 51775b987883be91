package render

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"

	"github.com/invaract/invaract-lint/report"
)

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Failure   *junitFailure `xml:"failure"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a test of each contract, and one of each other file that has findings.
func writeJUnit(out *bytes.Buffer, r *report.Report, _ Options) error {
	var cases []*junitCase
	byFile, failures := map[string]*junitCase{}, 0
	caseOf := func(file string) *junitCase {
		if byFile[file] == nil {
			path := Plain(repoPath(r, file))
			byFile[file] = &junitCase{Name: cmp.Or(path, "the repository"), ClassName: "invaract-lint", File: path}
			cases = append(cases, byFile[file])
		}
		return byFile[file]
	}
	for _, file := range r.Contracts {
		caseOf(file)
	}
	for _, f := range r.Findings {
		c, at := caseOf(cmp.Or(f.ContractFile, f.File)), f.Position
		at.File = repoPath(r, at.File)
		text := Plain(fmt.Sprintf("%s: %s: [%s] %s", cmp.Or(at.String(), "run"), f.Severity, label(&f), f.Message)) + "\n  " + Plain(f.Remediation) + "\n"
		switch {
		case !fails(r, &f):
			c.Output += text
		case c.Failure == nil:
			c.Failure, failures = &junitFailure{Plain("[" + label(&f) + "] " + f.Message), string(f.Code), text}, failures+1
		default:
			c.Failure.Text += text
		}
	}
	type suite struct {
		Name     string       `xml:"name,attr"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Cases    []*junitCase `xml:"testcase"`
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: suite{"invaract-lint", len(cases), failures, cases}}, "", "  ")
	fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	return err
}
