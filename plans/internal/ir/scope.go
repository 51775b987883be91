package ir

import (
	"slices"
	"strconv"
	"strings"
)

// scope is the columns that an expression can see. In a file, a column goes by its name, and
// the second one of a name by NAME#2, counting from the innermost scope outward.
type scope struct {
	*columnList
	outer *scope
}

// columnList can grow without being indexed afresh, which keeps a long chain of joins linear.
type columnList struct {
	columns []*Column
	byName  map[string][]*Column
	indexed int
}

func (l *columnList) named(name string) (found []*Column) {
	if len(l.columns) <= shortList {
		for i, c := range l.columns {
			if c.Name == name && found == nil {
				found = l.columns[i : i+1 : i+1]
			} else if c.Name == name {
				found = append(found, c)
			}
		}
		return found
	}
	if l.byName == nil {
		l.byName = make(map[string][]*Column, len(l.columns))
	}
	for i := l.indexed; i < len(l.columns); i++ {
		addByName(l.byName, l.columns[i].Name, l.columns[i:i+1])
	}
	l.indexed = len(l.columns)
	return l.byName[name]
}

func (s *scope) with(columns []*Column) *scope { return &scope{&columnList{columns: columns}, s} }

func (s *scope) withOutputs(nodes ...*Node) *scope {
	for _, n := range slices.Backward(nodes) {
		if n != nil {
			s = s.with(n.Output)
		}
	}
	return s
}

func (s *scope) reference(c *Column) string {
	nth := 0
	for before := 0; s != nil && nth == 0; s = s.outer {
		candidates := s.named(c.Name)
		if at := slices.Index(candidates, c); at >= 0 {
			nth = before + at + 1
		}
		before += len(candidates)
	}
	if nth == 1 && !strings.Contains(c.Name, "#") {
		return c.Name
	}
	return c.Name + "#" + strconv.Itoa(nth)
}

// resolve returns nil if there is no such column.
func (s *scope) resolve(reference string) *Column {
	name, nth := reference, 1
	if mark := strings.LastIndexByte(reference, '#'); mark >= 0 {
		name = reference[:mark]
		nth, _ = strconv.Atoi(reference[mark+1:]) // 0 finds nothing
	}
	for ; s != nil && nth >= 1; s = s.outer {
		candidates := s.named(name)
		if nth <= len(candidates) {
			return candidates[nth-1]
		}
		nth -= len(candidates)
	}
	return nil
}
