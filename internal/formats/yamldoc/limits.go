package yamldoc

import (
	"fmt"
	"strings"
	"sync"
)

// Limits on one document.
const (
	MaxBytes = 8 << 20
	maxDepth = 100
	maxKeys  = 20_000
	maxNodes = 1_000_000
)

// largeText is the size from which the library, at some hundred bytes for each node, can need a great deal of memory.
const largeText = 256 << 10

// oneLargeText keeps that need from growing with the number of cores.
var oneLargeText sync.Mutex

// refuseEarly finds a large text to be over a limit without parsing all of it.
func refuseEarly(text string) *Error {
	if roughNodeCount(text) > maxNodes {
		const reason = "going by its brackets, commas, dashes, keys and comments, the document is over the limit of %d nodes"
		return &Error{1, 1, fmt.Sprintf(reason, maxNodes), "Split the file."}
	}
	for length := largeText; 2*length < len(text); length *= 4 {
		wholeLines := text[:strings.LastIndexByte(text[:length], '\n')+1]
		// Any other problem may come of the cut.
		if _, problems := parseWithLibrary(wholeLines); problems != nil && problems[0].Reason == tooManyKeys(Point{}).Reason {
			return problems[0]
		}
	}
	return nil
}

// roughNodeCount counts each kind of mark that becomes a token, and returns the most nodes that one kind stands for.
func roughNodeCount(text string) int {
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, mark)
		}
		return n
	}
	return max(count(",", "[", "{", "- ", "-\n", "? "), 2*max(count(": ", ":\n"), count(`":`, "':")), count("]", "}"), count("&", "*", "!", "#"), count(`"`, "'")/2)
}

func tooManyNodes(at Point) *Error {
	reason := fmt.Sprintf("the document is over the limit of %d nodes, counting what aliases repeat", maxNodes)
	return errorAt(at, reason, "Split the file, or use fewer aliases.")
}

func tooDeep(at Point) *Error {
	return errorAt(at, fmt.Sprintf("the nesting is deeper than the limit of %d", maxDepth), "Flatten the structure.")
}

func tooManyKeys(at Point) *Error {
	return errorAt(at, fmt.Sprintf("a map has more than the limit of %d keys", maxKeys), "Split the map.")
}
