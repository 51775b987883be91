package yamldoc

import "sync"

// arena holds the nodes that the scanner makes of one document. Nodes outweigh
// their text five times, and are not needed once it is read, so arenas are used again.
type arena struct {
	// pending holds the children of the open collections, and closed those of the others.
	pending, closed []Node
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// close takes the pending nodes from first on, and gives them a lasting place.
func (a *arena) close(first int) []Node {
	if first == len(a.pending) {
		return nil
	}
	// When closed grows, the nodes that were handed out stay in its old array.
	start := len(a.closed)
	a.closed, a.pending = append(a.closed, a.pending[first:]...), a.pending[:first]
	return a.closed[start:len(a.closed):len(a.closed)]
}

func (a *arena) recycle() {
	const mostKept = 1 << 16
	if cap(a.closed) <= mostKept {
		a.pending, a.closed = a.pending[:0], a.closed[:0]
		arenas.Put(a)
	}
}
