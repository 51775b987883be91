package importers

import (
	"fmt"
	"slices"
	"strings"
)

// mostAlike is how many warnings of one kind may each have a line.
const mostAlike = 3

// warning says what was dropped or guessed. Those of one kind may share a line.
type warning struct{ kind, where, text string }

func (w warning) String() string { return strings.TrimPrefix(w.where+": "+w.text, ": ") }

// warn adds a warning that is like only those with the same words.
func (im *importer) warn(where, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	im.warnOf(text, where, "%s", text)
}

func (im *importer) warnOf(kind, where, format string, args ...any) {
	w := warning{kind, where, fmt.Sprintf(format, args...)}
	if im.warned[w] {
		return
	}
	if im.warned == nil {
		im.warned = map[warning]bool{}
	}
	im.warned[w] = true
	im.warnings = append(im.warnings, w)
}

func (im *importer) warnOfLocation(where, format string, args ...any) {
	if !im.callerLocates {
		im.warnOf(format, where, format, args...)
	}
}

// warnOfTable says why a whole table is missing, which always gets a line of its own.
func (im *importer) warnOfTable(name, format string, args ...any) {
	im.warnOf("table "+name, name, "dropped the table: "+format, args...)
}

// warningLines gives many warnings of one kind a single line, where the first of them stood.
func (im *importer) warningLines() (lines []string) {
	byKind := map[string][]warning{}
	for _, w := range im.warnings {
		byKind[w.kind] = append(byKind[w.kind], w)
	}
	for _, w := range im.warnings {
		switch alike := byKind[w.kind]; {
		case im.AllWarnings || len(alike) <= mostAlike:
			lines = append(lines, w.String())
		case w == alike[0]:
			lines = append(lines, fmt.Sprintf("%s (and %d more like it%s)", w, len(alike)-1, somePlaces(alike[1:])))
		}
	}
	if len(lines) < len(im.warnings) {
		lines = append(lines, fmt.Sprintf("'import --all-warnings' lists all %d warnings", len(im.warnings)))
	}
	return lines
}

func somePlaces(warnings []warning) string {
	var places []string
	for _, w := range warnings {
		if w.where == "" || slices.Contains(places, w.where) {
			continue
		}
		if len(places) == mostAlike {
			places = append(places, "...")
			break
		}
		places = append(places, w.where)
	}
	if places == nil {
		return ""
	}
	return ", in " + strings.Join(places, ", ")
}
