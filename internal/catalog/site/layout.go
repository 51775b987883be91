package site

import (
	"cmp"
	"slices"
)

// The measures of a layout, in pixels. The margin has room for a wire that turns back.
const (
	cardWidth  = 204
	layerGap   = 64
	boxGap     = 20
	sideMargin = 40
)

// box is a card, or a lane: a gap between cards through which wires pass.
type box struct {
	layer, y, height int
	neighbours       []*box
}

func (b *box) left() int  { return sideMargin + b.layer*(cardWidth+layerGap) }
func (b *box) right() int { return b.left() + cardWidth }

// route leads from one card to another, through a lane in each layer on its way.
type route struct {
	from, to *box
	lanes    []*box
}

// turnsBack reports whether the route closes a circle, and so runs from right to left.
func (r *route) turnsBack() bool { return r.to.layer <= r.from.layer }

// arrange places cards in layers from left to right, in the manner of Sugiyama, and returns the size of it all.
// Groups of cards that have no route between them stand one below the other.
func arrange(cards []*box, routes []*route) (width, height int) {
	assignLayers(cards, routes)
	for _, r := range routes {
		r.addLanes()
	}
	height = boxGap
	isPlaced := map[*box]bool{}
	for _, card := range cards {
		width = max(width, card.right()+sideMargin)
		if !isPlaced[card] {
			height = placeGroup(groupOf(card, isPlaced), height)
		}
	}
	return width, height
}

// assignLayers puts each card after its sources, but for those that close a circle, and then as near its readers as it can.
func assignLayers(cards []*box, routes []*route) {
	sources := map[*box][]*box{}
	for _, r := range routes {
		sources[r.to] = append(sources[r.to], r.from)
	}
	var order []*box
	isMet, isDone := map[*box]bool{}, map[*box]bool{}
	readers := map[*box][]*box{}
	var visit func(card *box)
	visit = func(card *box) {
		if isMet[card] {
			return
		}
		isMet[card] = true
		for _, source := range sources[card] {
			visit(source)
			if isDone[source] {
				card.layer = max(card.layer, source.layer+1)
				readers[source] = append(readers[source], card)
			}
		}
		isDone[card] = true
		order = append(order, card)
	}
	for _, card := range cards {
		visit(card)
	}
	for _, card := range slices.Backward(order) {
		if readers[card] != nil {
			card.layer = slices.MinFunc(readers[card], func(a, b *box) int { return a.layer - b.layer }).layer - 1
		}
	}
}

func (r *route) addLanes() {
	if r.turnsBack() {
		for layer := r.from.layer; layer >= r.to.layer; layer-- {
			r.lanes = append(r.lanes, &box{layer: layer})
		}
	}
	for layer := r.from.layer + 1; layer < r.to.layer; layer++ {
		r.lanes = append(r.lanes, &box{layer: layer})
	}
	last := r.from
	for _, next := range append(slices.Clip(r.lanes), r.to) {
		last.neighbours = append(last.neighbours, next)
		next.neighbours = append(next.neighbours, last)
		last = next
	}
}

// groupOf returns, layer by layer, all the boxes that hang together with one.
func groupOf(first *box, isMet map[*box]bool) (layers [][]*box) {
	isMet[first] = true
	for queue := []*box{first}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for len(layers) <= b.layer {
			layers = append(layers, nil)
		}
		layers[b.layer] = append(layers[b.layer], b)
		for _, next := range b.neighbours {
			if !isMet[next] {
				isMet[next] = true
				queue = append(queue, next)
			}
		}
	}
	return layers
}

// placeGroup sweeps to and fro, drawing each box towards its neighbours, and returns where the next group may start.
func placeGroup(layers [][]*box, top int) (bottom int) {
	for range 2 {
		for _, layer := range slices.Backward(layers) {
			align(layer, +1)
		}
		for _, layer := range layers {
			align(layer, -1)
		}
	}
	all := slices.Concat(layers...)
	shift := top - slices.MinFunc(all, func(a, b *box) int { return a.y - b.y }).y
	for _, b := range all {
		b.y += shift
		bottom = max(bottom, b.y+b.height+boxGap)
	}
	return bottom
}

// align moves a layer's boxes level with their neighbours on one side, as far as they can be without overlapping.
func align(layer []*box, side int) {
	for _, b := range layer {
		sum, count := 0, 0
		for _, other := range b.neighbours {
			if other.layer == b.layer+side {
				sum += other.y
				count++
			}
		}
		if count > 0 {
			b.y = sum / count
		}
	}
	slices.SortStableFunc(layer, func(a, b *box) int { return cmp.Compare(a.y, b.y) })
	var stacks []stack
	for _, b := range layer {
		next := stack{boxes: []*box{b}, height: b.height + boxGap, wishes: b.y}
		for len(stacks) > 0 && stacks[len(stacks)-1].bottom() > next.top() {
			next = stacks[len(stacks)-1].above(next)
			stacks = stacks[:len(stacks)-1]
		}
		stacks = append(stacks, next)
	}
	for _, s := range stacks {
		y := s.top()
		for _, b := range s.boxes {
			b.y = y
			y += b.height + boxGap
		}
	}
}

// stack is boxes that touch. It stands at the mean of where each would like its top to be.
type stack struct {
	boxes          []*box
	height, wishes int
}

func (s stack) top() int    { return s.wishes / len(s.boxes) }
func (s stack) bottom() int { return s.top() + s.height }

func (s stack) above(lower stack) stack {
	return stack{
		boxes:  append(s.boxes, lower.boxes...),
		height: s.height + lower.height,
		wishes: s.wishes + lower.wishes - s.height*len(lower.boxes),
	}
}
