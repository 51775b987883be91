package odcs

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// placeholder stands for an object's name in a path. With a $ before it, it is a variable.
	placeholder = regexp.MustCompile(`\$?\{(model|object|schema|table|name)\}`)
	fileGlob    = regexp.MustCompile(`/[^/]*\*.*`)
)

// MayJoin reports whether a file could be an ODCS contract whose server and table make up a location
// that ends in one of the words. The text and the words are in lower case.
func MayJoin(text []byte, words []string) bool {
	if !holdsAPIVersion(text) {
		return false
	}
	holdsTable := func(word string) bool {
		return bytes.Contains(text, []byte(word[strings.LastIndexByte(word, '.')+1:]))
	}
	return slices.ContainsFunc(words, holdsTable) || placeholder.Match(text) || variable.Match(text)
}

// holdsAPIVersion searches for the end of the key, since a v is much rarer than an a, and the hook searches every file.
func holdsAPIVersion(text []byte) bool {
	for {
		before, after, found := bytes.Cut(text, []byte("version"))
		if !found || bytes.HasSuffix(before, []byte("api")) {
			return found
		}
		text = after
	}
}

// location returns the place of a table on a server, which may be nil. isAlone says that the contract has no other table.
func location(server *node, table string, isAlone bool) string {
	text := func(key string) string { return server.Get(key).String() }
	if folder := fileGlob.ReplaceAllString(cmp.Or(text("location"), text("path")), ""); folder != "" {
		return path(folder, table, isAlone)
	}
	if strings.Contains(table, ".") {
		return table
	}
	parts := []string{
		cmp.Or(text("catalog"), text("project")),
		text("database"),
		cmp.Or(text("schema"), text("dataset"), text("namespace")),
		table,
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

func path(folder, table string, isAlone bool) string {
	filled := placeholder.ReplaceAllStringFunc(folder, func(match string) string {
		if strings.HasPrefix(match, "$") {
			return match
		}
		return table
	})
	if isAlone || filled != folder {
		return filled
	}
	return strings.TrimSuffix(folder, "/") + "/" + table
}
