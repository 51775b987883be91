package contract

import (
	"regexp"
	"slices"
	"strings"
)

// Location is a path, URL, table name or ref://ID, as written.
type Location string

var drive = regexp.MustCompile(`^[a-zA-Z]:/`)

// Canonical returns the form in which two spellings of one location are equal.
func (l Location) Canonical() string {
	text := strings.ReplaceAll(strings.TrimSpace(string(l)), `\`, "/")
	if len(text) >= len("file:") && strings.EqualFold(text[:len("file:")], "file:") {
		text = text[len("file:"):]
	}
	scheme, rest, hasScheme := cutScheme(text)
	switch {
	case hasScheme:
		return scheme + "://" + withoutIdleSegments(rest)
	case strings.HasPrefix(text, "/"):
		return "/" + withoutIdleSegments(text[1:])
	}
	return withoutIdleSegments(text)
}

// withoutIdleSegments drops the segments of a path that are empty or a dot. Unlike path.Clean, it keeps "..".
func withoutIdleSegments(path string) string {
	isIdle := func(segment string) bool { return segment == "" || segment == "." }
	for segment := range strings.SplitSeq(path, "/") {
		if isIdle(segment) {
			return strings.Join(slices.DeleteFunc(strings.Split(path, "/"), isIdle), "/")
		}
	}
	return path
}

// Identity is Canonical, and for a table also ignores letter case.
func (l Location) Identity() string {
	if l.IsTable() {
		return strings.ToLower(l.Canonical())
	}
	return l.Canonical()
}

func cutScheme(text string) (scheme, rest string, ok bool) {
	scheme, rest, ok = strings.Cut(text, "://")
	scheme = strings.ToLower(scheme)
	if !ok || len(scheme) < 2 || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+.-") != "" {
		return "", text, false
	}
	switch scheme {
	case "s3a", "s3n":
		scheme = "s3"
	case "abfss":
		scheme = "abfs"
	case "wasbs":
		scheme = "wasb"
	}
	return scheme, rest, true
}

// IsAbsolute reports whether the location starts at a root, a scheme or a drive.
func (l Location) IsAbsolute() bool {
	canonical := l.Canonical()
	_, _, hasScheme := cutScheme(canonical)
	return hasScheme || strings.HasPrefix(canonical, "/") || drive.MatchString(canonical)
}

// IsTable reports whether the location names a table: it has a dot and no slash.
func (l Location) IsTable() bool {
	return strings.Contains(string(l), ".") && !strings.ContainsAny(string(l), `/\`)
}

// Ref returns the ID of a ref://ID location.
func (l Location) Ref() (id string, ok bool) {
	id, ok = strings.CutPrefix(strings.TrimSpace(string(l)), "ref://")
	return id, ok && id != ""
}

// Resolve replaces a ref://ID location by its entry in the map, if it has one.
func (l Location) Resolve(locations map[string]string) Location {
	if id, ok := l.Ref(); ok && locations[id] != "" {
		return Location(locations[id])
	}
	return l
}

// Contains reports whether actual is the declared location l or lies below it, and
// returns the rest of its path. A relative l matches any location that ends in it.
func (l Location) Contains(actual Location) (below string, ok bool) {
	declared, path := l.Canonical(), actual.Canonical()+"/"
	if declared == "" {
		return "", false
	}
	start := -1
	if !l.IsAbsolute() {
		start = strings.LastIndex("/"+path, "/"+declared+"/")
	} else if strings.HasPrefix(path, declared+"/") {
		start = 0
	}
	if start < 0 {
		return "", false
	}
	below = path[start+len(declared)+1:]
	return strings.TrimSuffix(below, "/"), !strings.Contains("/"+below, "/../")
}
