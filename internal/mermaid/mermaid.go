// Package mermaid draws flowcharts in Mermaid's language. Every label stays text.
package mermaid

import (
	"fmt"
	"strings"
	"unicode"
)

// Flowchart is a drawing of fields, with a box around those of each dataset. The zero Flowchart is empty and ready.
type Flowchart struct {
	// boxes is in the order of first use.
	boxes   []string
	nodesIn map[string][]string
	ids     map[[2]string]string
	edges   []string
	isDrawn map[string]bool
}

// Node returns the id of a field's node, which it adds on first use.
func (c *Flowchart) Node(box, field string, tags []string) string {
	if c.ids == nil {
		c.ids = map[[2]string]string{}
		c.nodesIn = map[string][]string{}
		c.isDrawn = map[string]bool{}
	}
	key := [2]string{box, field}
	if id, known := c.ids[key]; known {
		return id
	}
	id := fmt.Sprint("n", len(c.ids))
	c.ids[key] = id
	if c.nodesIn[box] == nil {
		c.boxes = append(c.boxes, box)
	}
	label := field
	if len(tags) > 0 {
		label += " (" + strings.Join(tags, ", ") + ")"
	}
	c.nodesIn[box] = append(c.nodesIn[box], id+"["+quoted(label)+"]")
	return id
}

// Edge draws an arrow between two nodes, unless it is there already. The label may be empty.
func (c *Flowchart) Edge(from, to, label string, isDotted bool) {
	arrow := "-->"
	if isDotted {
		arrow = "-.->"
	}
	if label != "" {
		arrow += "|" + quoted(label) + "|"
	}
	edge := from + " " + arrow + " " + to
	if !c.isDrawn[edge] {
		c.isDrawn[edge] = true
		c.edges = append(c.edges, edge)
	}
}

// String returns the drawing's source.
func (c *Flowchart) String() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	for i, box := range c.boxes {
		nodes := strings.Join(c.nodesIn[box], "\n    ")
		fmt.Fprintf(&out, "  subgraph d%d[%s]\n    %s\n  end\n", i, quoted(box), nodes)
	}
	for _, edge := range c.edges {
		fmt.Fprintf(&out, "  %s\n", edge)
	}
	return out.String()
}

// quoted gives each character that Mermaid, Markdown or HTML could take for markup by its code.
func quoted(text string) string {
	var out strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		isInWord := i > 0 && i < len(runes)-1 && isAlphanumeric(runes[i-1]) && isAlphanumeric(runes[i+1])
		switch {
		case isAlphanumeric(r) || strings.ContainsRune(" (),/", r):
			out.WriteRune(r)
		case isInWord && strings.ContainsRune("._-", r):
			out.WriteRune(r)
		case unicode.IsPrint(r):
			fmt.Fprintf(&out, "#%d;", r)
		default:
			out.WriteByte(' ')
		}
	}
	// Mermaid takes any line with "direction LR" or the like for a setting, even inside quotes.
	return `"` + strings.ReplaceAll(out.String(), "direction ", "direction#32;") + `"`
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
