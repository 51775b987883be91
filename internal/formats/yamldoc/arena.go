package yamldoc

import "sync"

// arena holds the nodes that the scanner makes of one document. Nodes outweigh
// their text five times, and are not needed once it is read, so arenas are used again.
type arena struct {
	// pending holds the children of the open collections, and closed those of the others.
	pending, closed []Node
	// buffer is where the lines and escapes of a scalar are put together.
	buffer []byte
}

// mostSpareNodes bounds the room that is made for nodes which may never come.
const mostSpareNodes = 1 << 18

var arenas = sync.Pool{New: func() any { return new(arena) }}

// close takes the pending nodes from first on, and gives them a lasting place.
func (a *arena) close(first int) []Node {
	count := len(a.pending) - first
	if count == 0 {
		return nil
	}
	children := append(a.room(count), a.pending[first:]...)
	a.pending = a.pending[:first]
	return children
}

// room returns an empty list that can take so many nodes.
func (a *arena) room(count int) []Node {
	if len(a.closed)+count > cap(a.closed) {
		// The nodes that were handed out stay in the old array.
		a.closed = make([]Node, 0, max(count, min(2*cap(a.closed), mostSpareNodes)))
	}
	start := len(a.closed)
	a.closed = a.closed[:start+count]
	return a.closed[start : start : start+count]
}

func (a *arena) recycle() {
	a.pending, a.closed = a.pending[:0], a.closed[:0]
	arenas.Put(a)
}
