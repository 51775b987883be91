package plans

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Equal reports whether two snapshots hold the same, even in what is no logic. How their jobs were named does not count.
func (s *Snapshot) Equal(other *Snapshot) bool {
	origin := func(p ir.Plan) []byte {
		p.Statements = nil
		p.Jobs = slices.Clone(p.Jobs)
		for i := range p.Jobs {
			p.Jobs[i].Path = ""
			p.Jobs[i].Given = false
		}
		return ir.Encode(&p)
	}
	return bytes.Equal(origin(*s.plan), origin(*other.plan)) && ir.SameStatements(s.plan, other.plan)
}

// SignOfEdit says what shows that no recording made this snapshot of an earlier one, or returns "". The folders hold their jobs.
// A snapshot has no seal, so this finds only what no Spark and no rewording of the job would do.
func (s *Snapshot) SignOfEdit(earlier *Snapshot, folderBefore, folder Folder) string {
	if s.plan.Version < earlier.plan.Version {
		return fmt.Sprintf("its format went back from version %d to %d", earlier.plan.Version, s.plan.Version)
	}
	// Other sources that gave other statements are an ordinary change, whatever the code says.
	if !s.SameSources(earlier) && !ir.SameStatements(earlier.plan, s.plan) {
		return ""
	}
	before, readBefore := codeOf(earlier.plan, folderBefore)
	after, readAfter := codeOf(s.plan, folder)
	switch {
	case !readBefore || !readAfter:
		return ""
	case before == after && s.SameSources(earlier):
		return cmp.Or(lostStatement(earlier.plan, s.plan), strayConstant(earlier.plan, s.plan, after))
	case !ir.SameStatements(earlier.plan, s.plan):
		return ""
	}
	if sign := unrecordedConstant(s.plan, before, after); sign != "" {
		return sign
	}
	return unrecordedStatement(s.plan, before, after)
}

// codeOf returns the text of a plan's jobs and further sources, if they can all be read.
func codeOf(p *ir.Plan, folder Folder) (code string, ok bool) {
	var text strings.Builder
	for _, name := range watchedFiles(p) {
		content, err := folder.ReadFile(name)
		if err != nil || jobs.KindOf(name).Built {
			return "", false
		}
		text.Write(bytes.TrimSpace(jobs.Watched(name, content)))
		text.WriteString("\n;\n")
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n"), true
}

func watchedFiles(p *ir.Plan) (names []string) {
	for _, job := range p.Jobs {
		names = append(names, job.Path)
	}
	return append(names, slices.Sorted(maps.Keys(p.Sources))...)
}

// lostStatement finds a change to data that the unchanged job no longer makes. Only another recorder could see it otherwise.
func lostStatement(earlier, later *ir.Plan) string {
	if earlier.Version != later.Version {
		return ""
	}
	for _, old := range earlier.Statements {
		changesData := slices.Contains([]ir.Verb{ir.Write, ir.Merge, ir.Update, ir.Delete, ir.Truncate, ir.Drop}, old.Verb)
		isAlike := func(s *ir.Statement) bool { return s.Verb == old.Verb && s.Target.Key() == old.Target.Key() }
		if changesData && !slices.ContainsFunc(later.Statements, isAlike) {
			return fmt.Sprintf("it has lost the %s of '%s'", old.Verb, old.Target)
		}
	}
	return ""
}

// strayConstant finds a constant of the unchanged job, in whose place the plan now has one that the job lacks.
func strayConstant(earlier, later *ir.Plan, code string) string {
	before := constantsOf(earlier)
	after := constantsOf(later)
	if len(before) != len(after) {
		return ""
	}
	inCode := setOf(constantsIn(code))
	stillInPlan := setOf(after)
	wasInPlan := setOf(before)
	for i, old := range before {
		if now := after[i]; inCode[old] && !inCode[now] && (!stillInPlan[old] || !wasInPlan[now]) {
			return fmt.Sprintf("it has the constant '%s' where the job has '%s'", now, old)
		}
	}
	return ""
}

// unrecordedConstant finds a constant that the plan still has, although the job was edited only to replace it.
func unrecordedConstant(p *ir.Plan, codeBefore, code string) string {
	shape := func(text string) []string { return strings.Fields(constant.ReplaceAllString(text, "?")) }
	before := constantsIn(codeBefore)
	after := constantsIn(code)
	if len(before) != len(after) || !slices.Equal(shape(codeBefore), shape(code)) {
		return ""
	}
	inPlan := setOf(constantsOf(p))
	inCode := setOf(after)
	for i, old := range before {
		// Spark puts these into plans by itself, as in count(*).
		isSparks := old == "" || old == "0" || old == "1"
		if now := after[i]; inPlan[old] && !inCode[old] && !inPlan[now] && !isSparks {
			return fmt.Sprintf("it still has the constant '%s' where the job now has '%s'", old, now)
		}
	}
	return ""
}

var (
	// sqlProse is the comments and texts of SQL.
	sqlProse = regexp.MustCompile(`--.*|(?s:/\*.*?\*/)|'[^']*'|"[^"]*"`)
	// mutationStart is the first word of a statement that is recorded under that verb.
	mutationStart = regexp.MustCompile(`(?i)(?:^|;)\s*(delete|update|merge|truncate)\s`)
)

// unrecordedStatement finds a kind of statement that a SQL job has gained, and its plan has not.
func unrecordedStatement(p *ir.Plan, codeBefore, code string) string {
	isNoSQL := func(name string) bool { return path.Ext(name) != ".sql" }
	// A template can leave a statement out.
	if slices.ContainsFunc(watchedFiles(p), isNoSQL) || strings.Contains(code, "{%") || strings.Contains(code, "{#") {
		return ""
	}
	had := mutationsIn(codeBefore)
	for _, verb := range mutationsIn(code) {
		isRecorded := slices.ContainsFunc(p.Statements, func(s *ir.Statement) bool { return s.Verb == verb })
		if !isRecorded && !slices.Contains(had, verb) {
			return fmt.Sprintf("it lacks the job's new %s", strings.ToUpper(string(verb)))
		}
	}
	return ""
}

func mutationsIn(sql string) (verbs []ir.Verb) {
	for _, match := range mutationStart.FindAllStringSubmatch(sqlProse.ReplaceAllString(sql, " "), -1) {
		verbs = append(verbs, ir.Verb(strings.ToLower(match[1])))
	}
	return verbs
}

// constant is a number, or a quoted word, in SQL or Python. It also finds those of a query that stands in a Python string.
var constant = regexp.MustCompile(`'[^'"\s]*'|"[^'"\s]*"|\b\d+(?:\.\d+)?`)

func constantsIn(code string) (constants []string) {
	for _, found := range constant.FindAllString(code, -1) {
		constants = append(constants, plainConstant(strings.Trim(found, `'"`)))
	}
	return constants
}

func constantsOf(p *ir.Plan) (constants []string) {
	for _, s := range p.Statements {
		roots := s.Expressions()
		for n := range s.Nodes() {
			roots = append(roots, n.Expressions()...)
		}
		for _, root := range roots {
			for e := range root.All() {
				if e.Kind == ir.Literal && !e.Null {
					constants = append(constants, plainConstant(e.Value))
				}
			}
		}
	}
	return constants
}

// plainConstant gives a number one spelling, without its sign, which a job writes as an operator.
func plainConstant(text string) string {
	number, err := strconv.ParseFloat(strings.TrimPrefix(text, "-"), 64)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
