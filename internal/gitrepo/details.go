package gitrepo

import (
	"strconv"
	"strings"
	"time"
)

// Details is what people want to know of a commit. Each time is in the zone in which it was given.
type Details struct {
	Author              string
	Authored, Committed time.Time
	// Subject is the message's first paragraph, on one line.
	Subject string
}

// Details reads who made a commit, when and why.
func (r *Repo) Details(c *Commit) (Details, error) {
	o, err := r.object(c.ID, wholeObject)
	if err != nil {
		return Details{}, err
	}
	header, message, _ := strings.Cut(string(o.data), "\n\n")
	var d Details
	for line := range strings.Lines(header) {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "author":
			d.Author, d.Authored = parseSignature(value)
		case "committer":
			_, d.Committed = parseSignature(value)
		}
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n")), "\n\n")
	d.Subject = strings.Join(strings.Fields(paragraph), " ")
	return d, nil
}

// parseSignature reads "NAME <EMAIL> SECONDS ZONE". Like Git, it takes a broken time for the start of 1970.
// go-git's own reader comes with a library for signatures, which every start of the hook would have to load.
func parseSignature(text string) (name string, at time.Time) {
	name, _, _ = strings.Cut(text, "<")
	stamp, zone, _ := strings.Cut(strings.TrimSpace(text[strings.LastIndexByte(text, '>')+1:]), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	inZone, _ := time.Parse("-0700", zone)
	_, offset := inZone.Zone()
	return strings.TrimSpace(name), time.Unix(seconds, 0).In(time.FixedZone("", offset))
}
