package ir

import (
	"slices"
	"strconv"
	"strings"
)

// scope is the columns that an expression can see. In a file, a column goes by its name, and
// the second one of a name by NAME#2, counting from the innermost scope outward.
type scope struct {
	columns []*Column
	outer   *scope
	byName  map[string][]*Column
}

func (s *scope) with(columns ...[]*Column) *scope {
	return &scope{columns: slices.Concat(columns...), outer: s}
}

func (s *scope) withOutputs(nodes ...*Node) *scope {
	var columns [][]*Column
	for _, n := range nodes {
		if n != nil {
			columns = append(columns, n.Output)
		}
	}
	return s.with(columns...)
}

func (s *scope) named(name string) []*Column {
	if s == nil {
		return nil
	}
	if s.byName == nil {
		s.byName = make(map[string][]*Column, len(s.columns))
		for _, c := range s.columns {
			s.byName[c.Name] = append(s.byName[c.Name], c)
		}
	}
	if outer := s.outer.named(name); outer != nil {
		return slices.Concat(s.byName[name], outer)
	}
	return s.byName[name]
}

func (s *scope) reference(c *Column) string {
	at := slices.Index(s.named(c.Name), c)
	if at == 0 && !strings.Contains(c.Name, "#") {
		return c.Name
	}
	return c.Name + "#" + strconv.Itoa(at+1)
}

// resolve returns nil if there is no such column.
func (s *scope) resolve(reference string) *Column {
	name, nth := reference, 1
	if mark := strings.LastIndexByte(reference, '#'); mark >= 0 {
		name = reference[:mark]
		nth, _ = strconv.Atoi(reference[mark+1:]) // 0 finds nothing
	}
	if candidates := s.named(name); nth >= 1 && nth <= len(candidates) {
		return candidates[nth-1]
	}
	return nil
}
