package rows

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// noteFile words something about a file. Of many files with the same message, it names the first and counts the rest.
func (c *check) noteFile(severity report.Severity, file, format, message string) *report.Finding {
	same := c.filesByMessage[message]
	if same == nil {
		same = &sameMessage{at: len(c.notes)}
		c.filesByMessage[message] = same
		c.note(severity, report.Position{File: file, Line: 1, Column: 1}, format, file, message)
		same.text = c.notes[same.at].Message
	} else {
		same.more++
		c.notes[same.at].Message = fmt.Sprintf("%s (also in %s)", same.text, render.Count(same.more, "more file"))
	}
	return &c.notes[same.at]
}

// sameMessage is a note that stands for several files.
type sameMessage struct {
	at, more int
	text     string
}

// noteRemarks says what was odd about a file that has been read.
func (c *check) noteRemarks(in *input, s source) {
	for _, r := range s.remarks() {
		severity := report.Warning
		if r.isNote {
			severity = report.Note
		}
		c.noteFile(severity, in.shown, "%s %s", r.message).Remediation = r.fix
	}
}

// noteEmpty warns of a file or folder without rows. An empty part among others is ordinary.
func (c *check) noteEmpty(empty []*input) {
	var names []string
	for _, in := range empty {
		if !in.isPart && !in.inFolder {
			names = append(names, in.shown)
		}
	}
	if names == nil && c.tally.Read == 0 {
		names = []string{c.rules.shownPath(c.Files[0])}
	}
	for _, name := range names {
		c.note(report.Warning, report.Position{File: name}, "%s has no rows", name).Remediation = "Check that the export did not fail."
	}
}

// noteUnfinished warns of a folder whose files may not be the rows that Spark's own readers get.
func (c *check) noteUnfinished() {
	for _, path := range c.Files {
		has := func(name string) bool {
			_, err := os.Stat(filepath.Join(path, name))
			return err == nil
		}
		at := report.Position{File: c.rules.shownPath(path)}
		if has("_temporary") && !has("_SUCCESS") {
			f := c.note(report.Warning, at, "%s has _temporary and no _SUCCESS, so rows may be missing", at.File)
			f.Remediation = "Check that the job has finished."
		}
		if has("_spark_metadata") {
			f := c.note(report.Warning, at, "a stream writes %s, and the files that it has not committed are read too", at.File)
			f.Remediation = "For the committed rows alone, check it on Spark, with the SQL that --emit-sql prints."
		}
	}
}
