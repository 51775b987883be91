package yamldoc

import (
	"cmp"
	"fmt"
	"slices"
)

// resolveKeys turns a map's entries, which it overwrites, into its children. merges indexes those whose key is <<.
// Of repeated keys the last wins. The map's own keys win over merged ones, and then the earliest merged map.
func resolveKeys(entries []Node, merges []int) (children []Node, repeated []*Error, problem *Error) {
	index := make(map[string]int, len(entries))
	var sources []Node
	children = entries[:0]
	for i, entry := range entries {
		_, isMerge := slices.BinarySearch(merges, i)
		earlier, isRepeated := index[entry.Key]
		switch {
		case isMerge && entry.Kind == List:
			sources = append(sources, entry.Children...)
		case isMerge:
			sources = append(sources, entry)
		case isRepeated:
			reason := fmt.Sprintf("the key '%s' is repeated; it first stands on line %d", entry.Key, children[earlier].Line)
			repeated = append(repeated, &Error{int(entry.Line), int(entry.Column), reason, "Keep one of the two."})
			children[earlier] = entry
		default:
			index[entry.Key] = len(children)
			children = append(children, entry)
		}
	}
	for _, source := range sources {
		if source.Kind != Map {
			reason := "'<<' merges " + source.Kind.String() + ", not a map"
			return nil, nil, &Error{int(source.Line), int(source.Column), reason, "Merge a map or a list of maps."}
		}
		for _, child := range source.Children {
			if _, taken := index[child.Key]; !taken {
				index[child.Key] = len(children)
				children = append(children, child)
			}
		}
	}
	if len(children) == 0 {
		return nil, repeated, nil
	}
	return children, repeated, nil
}

// inTextOrder sorts repeated keys, which are found as each map ends.
func inTextOrder(problems []*Error) []*Error {
	slices.SortStableFunc(problems, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return problems
}
