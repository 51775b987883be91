package project

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"

	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// LastPlan returns the plan that a new recording would replace, to learn how that was recorded.
// Of a file with merge conflicts it gives a side. It is nil if there is nothing to learn.
// The error says that the plan or its fingerprints have a newer format, and so must not be replaced.
func (u *Unit) LastPlan() (last *plans.Snapshot, _ error) {
	for _, side := range sidesOf(u.PlanText()) {
		plan, findings := plans.Parse(u.PlanFile().Shown, side)
		if isNewerFormat(findings) {
			return nil, newerFormat(u.PlanFile())
		}
		if last == nil {
			last = plan
		}
	}
	file := u.FingerprintsFile()
	text, _ := u.view.read(file.Name, plans.MaxBytes) // what is missing or unreadable may be replaced
	for _, side := range sidesOf(text) {
		if _, findings := plans.ParseFingerprints(file.Shown, side); isNewerFormat(findings) {
			return nil, newerFormat(file)
		}
	}
	return last, nil
}

func newerFormat(file source.File) error {
	return fmt.Errorf("%s has a newer format, so it was not replaced. Upgrade invaract-lint, or delete the file", file.Shown)
}

// versions matches the version of a refused file, and then the one that this release reads.
var versions = regexp.MustCompile(`(?:its format is|its hashes are of) version (\d+), \D+(\d+)`)

func isNewerFormat(findings []report.Finding) bool {
	for _, f := range findings {
		if match := versions.FindStringSubmatch(f.Message); match != nil {
			found, _ := strconv.Atoi(match[1]) // both are digits
			known, _ := strconv.Atoi(match[2])
			return found > known
		}
	}
	return false
}

// sidesOf returns the two sides of a text with Git's conflict markers, or else the text alone.
func sidesOf(text []byte) [][]byte {
	var ours, theirs []byte
	inOurs, inTheirs, conflicted := true, true, false
	for line := range bytes.Lines(text) {
		switch string(line[:min(len(line), len("<<<<<<<"))]) {
		case "<<<<<<<":
			inOurs, inTheirs, conflicted = true, false, true
		case "|||||||":
			inOurs, inTheirs = false, false
		case "=======":
			inOurs, inTheirs = false, true
		case ">>>>>>>":
			inOurs, inTheirs = true, true
		default:
			if inOurs {
				ours = append(ours, line...)
			}
			if inTheirs {
				theirs = append(theirs, line...)
			}
		}
	}
	if !conflicted {
		return [][]byte{text}
	}
	return [][]byte{ours, theirs}
}
