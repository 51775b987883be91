package ir

// Size counts the parts for which an analysis takes memory: the steps, the columns that they read or make,
// and the expressions. A column that is only passed on counts for nothing.
func (s *Statement) Size() int {
	size := sizeOf(s.Expressions())
	for n := range s.Nodes() {
		size += 1 + sizeOf(n.Keys)
		if n.Condition != nil {
			size += n.Condition.size()
		}
		for _, row := range n.Rows {
			size += sizeOf(row)
		}
		for _, e := range n.Exprs {
			if e.Kind != Ref {
				size += e.size()
			}
		}
		if !computesColumns(n.Op) && n.Op != Use {
			size += len(n.Columns)
		}
	}
	return size
}

func (e *Expr) size() int { return 1 + sizeOf(e.Args) }

func sizeOf(exprs []*Expr) (size int) {
	for _, e := range exprs {
		size += e.size()
	}
	return size
}
