package yamldoc

import (
	"fmt"
	"strings"
)

// shortTag returns !!str for !<tag:yaml.org,2002:str>, and so on.
func shortTag(tag string) string {
	if name, ok := strings.CutPrefix(tag, "!<tag:yaml.org,2002:"); ok && strings.HasSuffix(name, ">") {
		return "!!" + strings.TrimSuffix(name, ">")
	}
	return tag
}

func isKnownTag(tag string) bool {
	switch tag {
	case "!", "!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!null", "!!merge", "!!map", "!!seq":
		return true
	}
	return false
}

// applyTag gives a value the type that a known tag names, and reports whether it can have that type.
// A null must still be plain text, as it is written.
func applyTag(n *Node, tag string) bool {
	switch tag {
	case "!!map":
		return n.Kind == Map
	case "!!seq":
		return n.Kind == List
	case "!": // PyYAML writes it before a number that it has quoted
		n.Plain = n.Kind == Scalar
		return true
	case "!!str":
		n.Plain = false
		return n.Kind == Scalar
	}
	n.Plain = true
	return n.Kind == Scalar && isNull(n.Text) == (tag == "!!null")
}

func unknownTag(at Point, tag string) *Error {
	return wording{fmt.Sprintf("the tag '%s' is not supported", tag), "Remove the tag, or quote the text if it starts with '!'."}.at(at)
}

func unfitTag(at Point, tag string) *Error {
	return wording{fmt.Sprintf("the tag '%s' does not fit its value", tag), "Remove the tag."}.at(at)
}
