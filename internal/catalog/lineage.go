package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/internal/suggest"
)

// Direction is the way in which a trail is followed.
type Direction string

// The directions.
const (
	Upstream   Direction = "upstream"
	Downstream Direction = "downstream"
)

// Question asks for a part of the repository's lineage.
type Question struct {
	// Target is nil for the whole repository.
	Target *Target
	// Direction is empty for both. Without a target, that is from the sources downstream.
	Direction Direction
	// Tag, unless it is empty, keeps to the columns that have it.
	Tag string
}

// Trail is all that lies in one direction of some columns.
type Trail struct {
	Direction Direction
	// Starts holds the target's columns. Without a target, it holds those at which the trails begin.
	Starts []*Column
	// Columns holds all that are reached, the nearest first.
	Columns []*Column

	links map[*Column][]*Link
	gaps  map[*Column][]*Contract
}

// Links returns those by which the trail goes on from a column.
func (t *Trail) Links(from *Column) []*Link { return t.links[from] }

// Gaps returns the contracts that write a column, or downstream read it, and have no fresh plan.
func (t *Trail) Gaps(at *Column) []*Contract { return t.gaps[at] }

// JobsOn returns the contracts that write or read a column on the trails, as far as that is known, in the order of their ids.
// It reads their plans and tags.
func (c *Catalog) JobsOn(trails []*Trail) []*Contract {
	isOn := map[*Contract]bool{}
	for _, t := range trails {
		for _, column := range t.Columns {
			for _, job := range slices.Concat(t.gaps[column], contractsOf(column.Place.Writers)) {
				isOn[job] = true
			}
		}
	}
	jobs := slices.DeleteFunc(slices.Clone(c.Contracts), func(each *Contract) bool { return !isOn[each] })
	c.trace(jobs)
	for _, job := range jobs {
		for _, d := range job.Datasets() {
			for _, place := range d.Places {
				c.addTags(place)
			}
		}
	}
	return jobs
}

// Beyond returns the end of a link that the trail goes to.
func (t *Trail) Beyond(link *Link) *Column {
	if t.Direction == Upstream {
		return link.From
	}
	return link.To()
}

// GoesOnAfter is false upstream of a column that only chooses rows. Its own sources would drown those that were asked for.
func (t *Trail) GoesOnAfter(link *Link) bool {
	return t.Direction == Downstream || link.Role == role.Rows || !link.To().IsRows()
}

// Lineage returns a trail for each direction that is asked for.
func (c *Catalog) Lineage(q Question) ([]*Trail, error) {
	if tags := c.Tags(); q.Tag != "" && !slices.ContainsFunc(tags, func(tag string) bool { return strings.EqualFold(tag, q.Tag) }) {
		if tags == nil {
			return nil, fmt.Errorf("no field has the tag '%s', or any other. Tags stand under a field's sensitivityTags", q.Tag)
		}
		return nil, fmt.Errorf("no field has the tag '%s'. %s", q.Tag, suggest.Fix(q.Tag, tags))
	}
	if q.Target == nil {
		return []*Trail{c.wholeTrail(q)}, nil
	}
	starts, err := c.columnsOf(q.Target)
	if err != nil {
		return nil, err
	}
	var trails []*Trail
	if q.Direction != Downstream {
		trails = append(trails, c.follow(withRows(starts), Upstream, q.Tag))
	}
	if q.Direction != Upstream {
		trails = append(trails, c.follow(starts, Downstream, q.Tag))
	}
	return trails, nil
}

// withRows adds the rows of the places that jobs write, since what chooses them shapes every column.
func withRows(columns []*Column) []*Column {
	all := slices.Clone(columns)
	for _, column := range columns {
		if column.Place.Writers != nil {
			all = append(all, column.Place.Rows)
		}
	}
	return all
}

// wholeTrail starts where nothing leads to, and then at what is left, which lies on circles.
func (c *Catalog) wholeTrail(q Question) *Trail {
	direction := Downstream
	if q.Direction != "" {
		direction = q.Direction
	}
	// Even for a tag it takes every plan, since a job may read a dataset that its contract does not declare.
	c.trace(c.Contracts)
	var all []*Column
	for _, place := range c.Places() {
		c.addTags(place)
		all = append(all, place.Columns()...)
		all = append(all, place.Rows)
	}
	t := c.follow(all, direction, q.Tag)
	t.Starts = t.beginnings()
	return t
}

func (t *Trail) beginnings() (starts []*Column) {
	isLedTo := map[*Column]bool{}
	for _, column := range t.Columns {
		for _, link := range t.links[column] {
			isLedTo[t.Beyond(link)] = isLedTo[t.Beyond(link)] || t.GoesOnAfter(link)
		}
	}
	isReached := map[*Column]bool{}
	var reach func(column *Column)
	reach = func(column *Column) {
		if isReached[column] {
			return
		}
		isReached[column] = true
		for _, link := range t.links[column] {
			if t.GoesOnAfter(link) {
				reach(t.Beyond(link))
			}
		}
	}
	for _, onCircles := range []bool{false, true} {
		for _, column := range t.Columns {
			if !isReached[column] && isLedTo[column] == onCircles {
				starts = append(starts, column)
				reach(column)
			}
		}
	}
	return starts
}

// follow goes a step at a time from all columns together, so that the plans of each step are read in parallel.
func (c *Catalog) follow(starts []*Column, direction Direction, tag string) *Trail {
	t := &Trail{Direction: direction, links: map[*Column][]*Link{}, gaps: map[*Column][]*Contract{}}
	isWanted := func(column *Column) bool {
		c.addTags(column.Place)
		return tag == "" || column.HasTag(tag)
	}
	// isFollowed has an entry for each column that was met.
	isFollowed := map[*Column]bool{}
	var next []*Column
	meet := func(column *Column, goesOn bool) {
		wasFollowed, wasMet := isFollowed[column]
		if !wasMet {
			t.Columns = append(t.Columns, column)
		}
		if goesOn && !wasFollowed {
			next = append(next, column)
		}
		isFollowed[column] = wasFollowed || goesOn
	}
	for _, column := range starts {
		if isWanted(column) {
			meet(column, true)
		}
	}
	t.Starts = slices.Clone(t.Columns)
	for next != nil {
		frontier := next
		next = nil
		c.trace(contractsAround(frontier, direction))
		for _, column := range frontier {
			t.gaps[column] = column.Gaps(direction)
			for _, link := range linksOf(column, direction) {
				if isWanted(t.Beyond(link)) {
					t.links[column] = append(t.links[column], link)
					meet(t.Beyond(link), t.GoesOnAfter(link))
				}
			}
		}
	}
	return t
}

// contractsAround returns those that may have a link of the columns. A job can also read its own output.
func contractsAround(columns []*Column, direction Direction) (contracts []*Contract) {
	isMet := map[*Place]bool{}
	for _, column := range columns {
		if isMet[column.Place] {
			continue
		}
		isMet[column.Place] = true
		contracts = append(contracts, contractsOf(column.Place.Writers)...)
		if direction == Downstream {
			contracts = append(contracts, contractsOf(column.Place.Readers)...)
		}
	}
	return contracts
}

func linksOf(column *Column, direction Direction) (links []*Link) {
	if direction == Downstream {
		return column.Uses
	}
	for _, step := range column.Steps {
		links = append(links, step.Links...)
	}
	return links
}

// Gaps is Trail.Gaps for a catalog that is complete.
func (c *Column) Gaps(direction Direction) (gaps []*Contract) {
	datasets := c.Place.Writers
	if direction == Downstream {
		datasets = c.Place.Readers
	}
	for _, d := range datasets {
		// The datasets of one contract stand together.
		if d.Contract.plan == PlanRecorded || gaps != nil && gaps[len(gaps)-1] == d.Contract {
			continue
		}
		// A writer may write more than it declares.
		if d.Output || d.MayUse(c) {
			gaps = append(gaps, d.Contract)
		}
	}
	return gaps
}
