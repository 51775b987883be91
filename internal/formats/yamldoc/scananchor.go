package yamldoc

import "strings"

// properties are the anchor and the tag that may stand before a value.
type properties struct {
	anchor, tag string
	tagAt       Point
	// nodes and deepest are the scanner's counts at the anchor, to measure the value by.
	nodes, deepest int
}

func (s *scanner) atProperty() bool {
	c := s.peek(0)
	return c == '&' || c == '!'
}

// name reads an anchor, an alias or a tag, with its first mark.
func (s *scanner) name() string {
	start := s.at
	isVerbatim := strings.HasPrefix(s.line[start:], "!<")
	for !s.blankAt(0) && !s.atMark(':') && (isVerbatim || !isFlowMark(s.peek(0))) {
		s.at++
	}
	return s.line[start:s.at]
}

// property reads an anchor or a tag.
func (s *scanner) property(p *properties) bool {
	at := s.here()
	switch name := s.name(); {
	case name[0] == '!' && p.tag == "":
		p.tag, p.tagAt = shortTag(name), at
		if !isKnownTag(p.tag) {
			return s.refuse(unknownTag(at, name))
		}
	case name[0] == '&' && p.anchor == "" && name != "&" && !strings.Contains(name, ":"): // YAML 1.1 ends the name at a colon
		p.anchor = name[1:]
		p.nodes, p.deepest = s.nodes, s.deepest
		s.deepest = s.depth
		delete(s.anchors, p.anchor) // an alias inside would be a cycle
	default:
		return s.mistake(at, badStart)
	}
	return true
}

// mayFollow refuses an alias after an anchor or a tag.
func (s *scanner) mayFollow(p *properties) bool {
	return s.peek(0) != '*' || p.tag == "" && p.anchor == "" || s.mistake(s.here(), markedAlias)
}

// apply gives a value that has been read its tag and its anchor. Most have neither.
func (s *scanner) apply(p *properties, n *Node) bool {
	return p.tag == "" && p.anchor == "" || s.applyProperties(p, n)
}

func (s *scanner) applyProperties(p *properties, n *Node) bool {
	if p.tag != "" && !applyTag(n, p.tag) {
		return s.refuse(unfitTag(p.tagAt, p.tag))
	}
	if p.anchor != "" {
		if s.anchors == nil {
			s.anchors = map[string]*built{}
		}
		s.anchors[p.anchor] = &built{Node: *n, size: 1 + s.nodes - p.nodes, depth: s.deepest - s.depth}
		s.deepest = max(s.deepest, p.deepest)
	}
	return true
}

// alias reads an alias. It shares its anchor's children, so repeats cost no memory.
func (s *scanner) alias(n *Node) bool {
	start := s.here()
	name := s.name()[1:]
	value, ok := s.anchors[name]
	if !ok {
		return s.refuse(noAnchor(start, name))
	}
	*n = value.Node
	n.Span = Span{start, s.here()}
	s.nodes += value.size - 1 // add counts the value itself
	return s.reach(s.depth+value.depth, start)
}
